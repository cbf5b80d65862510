package io.kamaji.model.tenant;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The flags that the operator gives one program, to be merged with the user's {@code extraArgs}.
 *
 * @param overridable flags that a user's flag of the same name replaces
 * @param fixed flags that win over a user's flag of the same name
 */
public record Flags(Map<String, String> overridable, Map<String, String> fixed) {
  /** The operator's flags sorted, then the user's in their order, repeats included. */
  public List<String> with(List<String> extraArgs) {
    List<String> extra = extraArgs.stream().filter(arg -> !fixed.containsKey(nameOf(arg))).toList();
    Map<String, String> ours = new TreeMap<>(overridable);
    extra.forEach(arg -> ours.remove(nameOf(arg)));
    ours.putAll(fixed);
    return Stream.concat(
            ours.entrySet().stream().map(flag -> flag.getKey() + "=" + flag.getValue()),
            extra.stream())
        .toList();
  }

  /** The names of the user's flags that are dropped because they are {@link #fixed}. */
  public List<String> ignored(List<String> extraArgs) {
    return extraArgs.stream().map(Flags::nameOf).filter(fixed::containsKey).distinct().toList();
  }

  public static List<String> ignoredWarnings(String path, List<String> flags) {
    return flags.stream()
        .map(flag -> path + ": " + flag + " is set by the operator, so yours is ignored")
        .toList();
  }

  /** Each value that the flag is given, whether after '=' or as the next argument. */
  public static List<String> valuesOf(String name, List<String> args) {
    List<String> values = new ArrayList<>();
    for (int index = 0; index < args.size(); index++) {
      String[] parts = args.get(index).split("=", 2);
      if (nameOf(parts[0]).equals(name) && (parts.length == 2 || index + 1 < args.size())) {
        values.add(parts.length == 2 ? parts[1] : args.get(index + 1));
      }
    }
    return values;
  }

  /** The entries of a flag that is a comma-separated list, whose repeats add up. */
  public static Stream<String> entriesOf(String name, List<String> args) {
    return valuesOf(name, args).stream().flatMap(list -> Stream.of(list.split(",")));
  }

  // Kubernetes' programs read '_' in a flag's name as '-'.
  public static String nameOf(String arg) {
    return arg.split("=", 2)[0].replace('_', '-');
  }
}
