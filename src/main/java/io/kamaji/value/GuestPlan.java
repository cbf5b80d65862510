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
   */
  public record Item(String handler, HasMetadata object, List<PreservedField> preservedFields) {
    public static Item of(String handler, HasMetadata object, PreservedField... preservedFields) {
      return new Item(handler, object, List.of(preservedFields));
    }
  }
}
