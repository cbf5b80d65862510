package io.kamaji.value;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * What a tenant should contain.
 *
 * @param present in the order in which to apply them
 * @param absent objects to delete; one that has our label here is deleted only if it has it there
 */
public record GuestPlan(List<Item> present, List<Item> absent) {
  /**
   * One object.
   *
   * @param handler the name under which work on it is timed
   */
  public record Item(String handler, HasMetadata object, List<PreservedField> preservedFields) {
    public static Item of(String handler, HasMetadata object, PreservedField... preservedFields) {
      return new Item(handler, object, List.of(preservedFields));
    }
  }
}
