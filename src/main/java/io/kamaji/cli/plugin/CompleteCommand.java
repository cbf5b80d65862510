package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.fleet.TenantClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

/**
 * Answers kubectl's shell completion: one candidate on each line, then a directive that says
 * whether to offer file names.
 */
@Command(name = "__complete", hidden = true)
public final class CompleteCommand extends PluginCommand {
  private static final String FILES = ":0";
  private static final String NO_FILES = ":4";

  @Parameters(showDefaultValue = Visibility.NEVER)
  List<String> words = new ArrayList<>();

  @Override
  public void run() {
    String typed = words.isEmpty() ? "" : words.get(words.size() - 1);
    List<String> before = words.subList(0, Math.max(0, words.size() - 1));
    CommandSpec command = spec.root();
    for (String word : before) {
      CommandLine subcommand = command.subcommands().get(word);
      command = subcommand == null ? command : subcommand.getCommandSpec();
    }
    OptionSpec option =
        before.isEmpty() ? null : command.optionsMap().get(before.get(before.size() - 1));
    String awaited = option != null && option.arity().min() > 0 ? option.paramLabel() : null;
    Stream<String> candidates;
    if (awaited != null) {
      candidates = values(awaited, before);
    } else if (typed.startsWith("-")) {
      candidates = command.optionsMap().keySet().stream();
    } else if (command.userObject() instanceof TenantCommand) {
      candidates = names(before, ManagementCluster::tenants);
    } else {
      candidates =
          command.subcommands().values().stream()
              .filter(
                  subcommand ->
                      subcommand.getCommand() instanceof PluginCommand
                          && !subcommand.getCommandSpec().usageMessage().hidden())
              .map(CommandLine::getCommandName);
    }
    candidates.filter(candidate -> candidate.startsWith(typed)).sorted().forEach(this::print);
    print("FILE".equals(awaited) ? FILES : NO_FILES);
  }

  private static Stream<String> values(String label, List<String> before) {
    return switch (label) {
      case "FORMAT" -> Stream.of(OutputOption.Format.values()).map(Enum::name);
      case "NAMESPACE" -> names(before, cluster -> cluster.client.namespaces().list().getItems());
      case "DATASTORE" ->
          names(before, cluster -> cluster.client.resources(DataStore.class).list().getItems());
      case "CLASS" ->
          names(before, cluster -> cluster.client.resources(TenantClass.class).list().getItems());
      case "CONTEXT" ->
          orNothing(
              () -> options(before).config().getContexts().stream().map(NamedContext::getName));
      default -> Stream.empty();
    };
  }

  private static Stream<String> names(
      List<String> before, Function<ManagementCluster, List<? extends HasMetadata>> list) {
    return orNothing(
        () -> {
          try (ManagementCluster cluster = options(before).connect()) {
            return list.apply(cluster).stream().map(object -> object.getMetadata().getName());
          }
        });
  }

  private static ClusterOptions options(List<String> before) {
    ClusterOptions options = new ClusterOptions();
    CommandLine parser =
        new CommandLine(options).setExpandAtFiles(false).setUnmatchedArgumentsAllowed(true);
    parser.getCommandSpec().parser().collectErrors(true);
    parser.parseArgs(before.toArray(String[]::new));
    return options;
  }

  // An error would land in the middle of the user's command line.
  private static Stream<String> orNothing(Supplier<Stream<String>> candidates) {
    try {
      return candidates.get();
    } catch (CommandFailure | KubernetesClientException e) {
      return Stream.empty();
    }
  }
}
