package io.kamaji.model.tenant;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.kamaji.model.condition.InvalidField;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds, validates and evaluates label selectors. An empty selector matches everything. */
public final class Selectors {
  private Selectors() {}

  public static LabelSelector matching(Map<String, String> labels) {
    return new LabelSelectorBuilder().withMatchLabels(labels).build();
  }

  public static LabelSelector having(String key, String operator, String... values) {
    var term = new LabelSelectorRequirement(key, operator, List.of(values));
    return new LabelSelectorBuilder().withMatchExpressions(term).build();
  }

  public static boolean matches(LabelSelector selector, Map<String, String> labels) {
    return labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
        && selector.getMatchExpressions().stream().allMatch(term -> meets(term, labels));
  }

  /** Throws {@link InvalidField} for a mistyped selector, which would otherwise match nothing. */
  public static LabelSelector checked(String path, @Nullable LabelSelector given) {
    LabelSelector selector = requireNonNullElseGet(given, LabelSelector::new);
    List<LabelSelectorRequirement> terms = selector.getMatchExpressions();
    for (int index = 0; index < terms.size(); index++) {
      check(path + ".matchExpressions[" + index + "]", terms.get(index));
    }
    return selector;
  }

  private static void check(String path, LabelSelectorRequirement term) {
    boolean takesValues =
        switch (term.getOperator()) {
          case "In", "NotIn" -> true;
          case "Exists", "DoesNotExist" -> false;
          default ->
              throw new InvalidField(
                  path + ".operator",
                  "must be In, NotIn, Exists or DoesNotExist, not \"" + term.getOperator() + "\"");
        };
    if (takesValues == term.getValues().isEmpty()) {
      throw new InvalidField(
          path + ".values",
          (takesValues ? "must not be empty for " : "must be empty for ") + term.getOperator());
    }
  }

  private static boolean meets(LabelSelectorRequirement term, Map<String, String> labels) {
    String value = labels.get(term.getKey());
    boolean listed = value != null && term.getValues().contains(value);
    return switch (term.getOperator()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      default -> false;
    };
  }
}
