package io.kamaji.datastore.transfer;

import io.kamaji.datastore.DoesNotFitException;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.KeyPages;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the keys that a store would refuse, before its schema is emptied or even exists. */
public final class ImportCheck {
  /** Bounds the memory. A collision among further names is found only by the import itself. */
  private static final int MOST_FOLDED = 20_000;

  private final TenantData target;

  /** The few names that differ from their collation key, by that key. */
  private final Map<String, String> folded = new HashMap<>();

  private Footprint footprint = Footprint.NONE;

  private ImportCheck(TenantData target) {
    this.target = target;
  }

  /** Measures the keys. Throws {@link DoesNotFitException} if the store would refuse one. */
  public static Footprint of(KeyPages keys, TenantData target) {
    ImportCheck check = new ImportCheck(target);
    keys.read(page -> page.forEach(check::measure));
    if (!check.folded.isEmpty()) {
      keys.read(page -> page.forEach(check::requireDistinct));
    }
    return check.footprint;
  }

  private void measure(StoredKey key) {
    Optional<String> objection =
        key.name().startsWith(StoredKey.PREFIX)
            ? target.objectionTo(key)
            : Optional.of("it lies outside " + StoredKey.PREFIX);
    if (objection.isPresent()) {
      throw new DoesNotFitException("key " + key.name() + " cannot be stored: " + objection.get());
    }
    footprint = footprint.with(key.name(), target.sizeOf(key));
    String collationKey = target.collationKey(key.name());
    if (!collationKey.equals(key.name()) && folded.size() < MOST_FOLDED) {
      folded.putIfAbsent(collationKey, key.name());
    }
  }

  private void requireDistinct(StoredKey key) {
    String other = folded.getOrDefault(target.collationKey(key.name()), key.name());
    if (!other.equals(key.name())) {
      throw new DoesNotFitException(
          "it cannot tell key \"%s\" from \"%s\"".formatted(key.name(), other));
    }
  }
}
