package io.kamaji.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Quantity;
import io.kamaji.api.Annotations;
import io.kamaji.json.Json;
import io.kamaji.pki.Digests;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares a desired object with the live one, to decide whether a write is needed. */
public final class Desired {
  public static final String FIELD_MANAGER = "kamaji";

  private static final Set<String> QUANTITIES =
      Set.of("limits", "requests", "sizeLimit", "divisor");

  /** Maps that must be equal, since an extra key changes their meaning. */
  private static final Set<String> SELECTORS = Set.of("selector", "nodeSelector");

  /** Lists that must not grow, since an extra entry grants access or routes traffic. */
  private static final Set<String> CLOSED_LISTS =
      Set.of(
          "subjects",
          "rules",
          "parentRefs",
          "ingress",
          "egress",
          "subsets",
          "addresses",
          "endpoints");

  /** Fields that default to true, so that a missing one does not equal false. */
  private static final Set<String> TRUE_IF_ABSENT =
      Set.of("allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks");

  private Desired() {}

  /** The object as JSON, annotated with its own hash. */
  public static ObjectNode stamp(HasMetadata object) {
    return stamp((ObjectNode) Json.tree(object));
  }

  /** Annotates the tree in place. */
  public static ObjectNode stamp(ObjectNode tree) {
    String hash = Digests.sha256(tree.toString()).substring(0, 32);
    tree.withObject("/metadata/annotations").put(Annotations.APPLIED_HASH, hash);
    return tree;
  }

  /**
   * Whether the desired object differs from the one last applied. Drift of the live object does not
   * count.
   */
  public static boolean hasMovedOn(HasMetadata wanted, HasMetadata live) {
    String hash = stamp(wanted).at("/metadata/annotations").path(Annotations.APPLIED_HASH).asText();
    return Annotations.on(live, Annotations.APPLIED_HASH)
        .filter(applied -> !applied.startsWith(hash))
        .isPresent();
  }

  /**
   * Whether the live object contains all of the stamped one. A field that is no longer desired
   * shows in the hash; someone else's edit shows in the field itself.
   */
  public static boolean isMetBy(JsonNode stamped, JsonNode live) {
    return contains(live, stamped, false);
  }

  private static boolean contains(JsonNode live, JsonNode wanted, boolean quantity) {
    if (wanted.isObject()) {
      return wanted
          .propertyStream()
          .allMatch(field -> hasField(live, field.getKey(), field.getValue(), quantity));
    }
    if (wanted.isArray()) {
      // Others may add entries to lists of objects, such as an owner or an injected container.
      return wanted.path(0).isValueNode()
          ? wanted.equals(live)
          : IntStream.range(0, wanted.size())
              .allMatch(index -> hasEntry(live, index, wanted.get(index), quantity));
    }
    if (live.isMissingNode()) {
      // The API server leaves out zero values.
      return Set.of("", "0", "false").contains(wanted.asText());
    }
    return wanted.asText().equals(live.asText())
        || (quantity && isSameAmount(wanted.asText(), live.asText()));
  }

  /** Tries the same index first, since searching for every entry of a long list takes seconds. */
  private static boolean hasEntry(JsonNode live, int index, JsonNode wanted, boolean quantity) {
    return (live.has(index) && contains(live.get(index), wanted, quantity))
        || live.valueStream().anyMatch(found -> contains(found, wanted, quantity));
  }

  private static boolean hasField(JsonNode live, String name, JsonNode wanted, boolean quantity) {
    if (SELECTORS.contains(name) || TRUE_IF_ABSENT.contains(name)) {
      return wanted.equals(live.get(name));
    }
    if (CLOSED_LISTS.contains(name) && wanted.size() != live.path(name).size()) {
      return false;
    }
    return contains(live.path(name), wanted, quantity || QUANTITIES.contains(name));
  }

  // The API server rewrites quantities: 0.5 comes back as 500m.
  private static boolean isSameAmount(String one, String other) {
    try {
      return new Quantity(one)
              .getNumericalAmount()
              .compareTo(new Quantity(other).getNumericalAmount())
          == 0;
    } catch (IllegalArgumentException | ArithmeticException e) {
      return false;
    }
  }
}
