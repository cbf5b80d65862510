package io.kamaji.cli;

import io.kamaji.api.Build;
import io.kamaji.cli.plugin.BackupCommand;
import io.kamaji.cli.plugin.CompleteCommand;
import io.kamaji.cli.plugin.CompletionCommand;
import io.kamaji.cli.plugin.JoinCommand;
import io.kamaji.cli.plugin.KubeconfigCommand;
import io.kamaji.cli.plugin.LeadingFlags;
import io.kamaji.cli.plugin.ListCommand;
import io.kamaji.cli.plugin.MigrateCommand;
import io.kamaji.cli.plugin.PluginCommand;
import io.kamaji.cli.plugin.RenderCommand;
import io.kamaji.cli.plugin.RestoreCommand;
import io.kamaji.cli.plugin.RotateCommand;
import io.kamaji.cli.plugin.StatusCommand;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.time.Duration;
import java.util.Arrays;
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
    subcommands = {
      ManagerCommand.class,
      ProviderCommand.class,
      GeneratorCommand.class,
      ListCommand.class,
      StatusCommand.class,
      KubeconfigCommand.class,
      JoinCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      MigrateCommand.class,
      RotateCommand.class,
      RenderCommand.class,
      CompletionCommand.class,
      CompleteCommand.class
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpWidth = 110,
    showDefaultValues = true)
public final class Main {
  private Main() {}

  public static void main(String... args) {
    // The native runtime has consumed these by now; a JVM passes them on, and has its own.
    String[] ours =
        Arrays.stream(args).filter(arg -> !arg.startsWith("-XX:")).toArray(String[]::new);
    CommandLine commandLine = commandLine();
    System.exit(commandLine.execute(LeadingFlags.afterSubcommand(commandLine, ours)));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .registerConverter(Duration.class, FlagValues::duration)
        // As in Go, the last of a repeated flag wins, which is how a chart's extraArgs override.
        .setOverwrittenOptionsAllowed(true)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(
            (error, args) -> {
              CommandLine command = error.getCommandLine();
              command
                  .getErr()
                  .printf(
                      "%s%nSee: %s --help%n",
                      error.getMessage(), command.getCommandSpec().qualifiedName());
              return command.getCommand() instanceof PluginCommand
                  ? PluginCommand.FAILED
                  : CommandLine.ExitCode.USAGE;
            });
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
