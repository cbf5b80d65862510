package io.kamaji.cli;

import io.kamaji.cli.manager.ExpireWatchesCommand;
import io.kamaji.cli.manager.FlagValues;
import io.kamaji.cli.manager.GeneratorCommand;
import io.kamaji.cli.manager.ManagerCommand;
import io.kamaji.cli.manager.ProviderCommand;
import io.kamaji.cli.manager.WakerCommand;
import io.kamaji.cli.plugin.CompleteCommand;
import io.kamaji.cli.plugin.CompletionCommand;
import io.kamaji.cli.plugin.DrainCommand;
import io.kamaji.cli.plugin.JoinCommand;
import io.kamaji.cli.plugin.LeadingFlags;
import io.kamaji.cli.plugin.ListCommand;
import io.kamaji.cli.plugin.MigrateCommand;
import io.kamaji.cli.plugin.PluginCommand;
import io.kamaji.cli.plugin.RenderCommand;
import io.kamaji.cli.plugin.StatusCommand;
import io.kamaji.cli.plugin.access.AccessCommand;
import io.kamaji.cli.plugin.access.KubeconfigCommand;
import io.kamaji.cli.plugin.backup.ArchivesCommand;
import io.kamaji.cli.plugin.backup.BackupCommand;
import io.kamaji.cli.plugin.backup.RestoreCommand;
import io.kamaji.cli.plugin.rollout.RolloutCommand;
import io.kamaji.cli.plugin.rotate.RotateCommand;
import io.kamaji.cli.plugin.sleep.SleepCommand;
import io.kamaji.cli.plugin.sleep.WakeCommand;
import io.kamaji.config.Build;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/**
 * Reads the command line before Quarkus starts, so that flags can configure it and help is instant.
 */
@QuarkusMain
@Command(
    name = "kamaji",
    description =
        "Runs Kubernetes control planes as pods. Installed as kubectl-kamaji, it is also the plugin"
            + " that looks after them.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 110,
    showDefaultValues = true)
public final class Main {
  private static final List<Class<?>> PROCESSES =
      List.of(
          ManagerCommand.class,
          ProviderCommand.class,
          WakerCommand.class,
          GeneratorCommand.class,
          ExpireWatchesCommand.class);
  private static final List<Class<?>> PLUGIN =
      List.of(
          ListCommand.class,
          StatusCommand.class,
          KubeconfigCommand.class,
          AccessCommand.class,
          JoinCommand.class,
          BackupCommand.class,
          ArchivesCommand.class,
          RestoreCommand.class,
          SleepCommand.class,
          WakeCommand.class,
          MigrateCommand.class,
          DrainCommand.class,
          RotateCommand.class,
          RolloutCommand.class,
          RenderCommand.class,
          CompletionCommand.class,
          CompleteCommand.class);

  private Main() {}

  public static void main(String... args) {
    // The chart passes -XX: options for the native runtime, which consumes them. A JVM hands them
    // on as arguments, so drop them.
    String[] ours =
        Arrays.stream(args).filter(arg -> !arg.startsWith("-XX:")).toArray(String[]::new);
    CommandLine commandLine = commandLine(ours);
    System.exit(commandLine.execute(LeadingFlags.afterSubcommand(commandLine, ours)));
  }

  public static CommandLine commandLine(String... given) {
    CommandLine root = new CommandLine(new Main());
    subcommandsFor(given).forEach(root::addSubcommand);
    return root.registerConverter(Duration.class, FlagValues::duration)
        // As in Go, the last of a repeated flag wins, which is how a chart's extraArgs override.
        .setOverwrittenOptionsAllowed(true)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((error, args) -> explain(error));
  }

  private static int explain(CommandLine.ParameterException error) {
    CommandLine command = error.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().printf("%s%nSee: %s --help%n", error.getMessage(), name);
    return command.getCommand() instanceof PluginCommand
        ? PluginCommand.FAILED
        : CommandLine.ExitCode.USAGE;
  }

  /**
   * For a long-running command, loads only that one: it runs inside the parser, which would keep
   * every other command's model in memory.
   */
  private static List<Class<?>> subcommandsFor(String... args) {
    for (Class<?> process : PROCESSES) {
      if (args.length > 0 && process.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(process);
      }
    }
    return Stream.concat(PROCESSES.stream(), PLUGIN.stream()).toList();
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      Build build = Build.CURRENT;
      return new String[] {
        "%s %s (commit %s, built %s)"
            .formatted(Build.PROJECT, build.version(), build.commit(), build.time())
      };
    }
  }
}
