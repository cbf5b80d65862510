package io.kamaji.cli.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * Moves leading flags behind the subcommand, since kubectl accepts {@code -n team list} as well as
 * {@code list -n team}.
 */
public final class LeadingFlags {
  private static final List<String> WITH_VALUE =
      List.of("-n", "--namespace", "--context", "--kubeconfig");

  private LeadingFlags() {}

  public static String[] afterSubcommand(CommandLine root, String... args) {
    List<String> names = new ArrayList<>();
    List<String> flags = new ArrayList<>();
    CommandLine command = root;
    int next = 0;
    while (next < args.length && !command.getSubcommands().isEmpty()) {
      String word = args[next];
      CommandLine subcommand = command.getSubcommands().get(word);
      if (subcommand != null) {
        command = subcommand;
        names.add(word);
      } else if (WITH_VALUE.contains(word) && next + 1 < args.length) {
        flags.add(word);
        flags.add(args[++next]);
      } else if (WITH_VALUE.stream().anyMatch(flag -> word.startsWith(flag + "="))) {
        flags.add(word);
      } else {
        break;
      }
      next++;
    }
    return Stream.of(names, flags, List.of(args).subList(next, args.length))
        .flatMap(List::stream)
        .toArray(String[]::new);
  }
}
