package io.kamaji.value.addon;

/**
 * One manifest of an add-on.
 *
 * @param body as JSON, with our labels and without a namespace, which only the tenant's API can
 *     settle
 * @param confidential whether messages must not quote it
 */
public record AddonObject(AddonRef ref, String body, boolean confidential) {
  @Override
  public String toString() {
    return "AddonObject[" + ref + "]";
  }
}
