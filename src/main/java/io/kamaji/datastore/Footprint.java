package io.kamaji.datastore;

/**
 * The room that an import takes in one store, by {@link TenantData#sizeOf}.
 *
 * @param largestKey the name of the key that takes the most
 */
public record Footprint(long keys, long bytes, String largestKey, long largestBytes) {
  public static final Footprint NONE = new Footprint(0, 0, "", 0);

  public Footprint with(String key, long size) {
    return new Footprint(
        keys + 1,
        bytes + size,
        size > largestBytes ? key : largestKey,
        Math.max(size, largestBytes));
  }
}
