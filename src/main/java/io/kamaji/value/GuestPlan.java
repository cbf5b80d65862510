package io.kamaji.value;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * The objects that should, and should not, exist inside a tenant.
 *
 * @param present the objects to apply, in order
 * @param absent the objects to delete. If one has the project label here, the live object is
 *     deleted only if it has that label too.
 */
public record GuestPlan(List<Item> present, List<Item> absent) {
  /**
   * One object.
   *
   * @param handler the label under which metrics time the work on it
   * @param countsPods whether it is the DaemonSet whose ready pods the outcome reports
   */
  public record Item(
      String handler,
      HasMetadata object,
      List<PreservedField> preservedFields,
      boolean countsPods) {
    public Item(String handler, HasMetadata object, List<PreservedField> preservedFields) {
      this(handler, object, preservedFields, false);
    }

    public static Item of(String handler, HasMetadata object, PreservedField... preservedFields) {
      return new Item(handler, object, List.of(preservedFields));
    }
  }

  /** How many of a counted DaemonSet's pods are ready, of one for each node. */
  public record ReadyPods(int ready, int nodes) {
    public boolean areAll() {
      return ready >= nodes;
    }
  }
}
