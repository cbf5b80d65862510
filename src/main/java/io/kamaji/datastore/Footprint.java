package io.kamaji.datastore;

import io.kamaji.value.Sizes;
import java.util.Optional;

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

  /** Why this is too much for a store that allows one tenant so many bytes. */
  public Optional<String> objectionTo(Optional<Long> ceiling) {
    return ceiling
        .filter(most -> bytes > most)
        .map(
            most ->
                "its %s are more than the store's tenantCeiling of %s"
                    .formatted(Sizes.mebibytes(bytes), Sizes.mebibytes(most)));
  }
}
