package io.kamaji.datastore.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** A count and a checksum of a set of keys, in any order, by which a copy is verified. */
final class KeyTally {
  /** Allows for differences between clocks, and for the rounding of expiries. */
  private static final long SLACK_SECONDS = 5;

  private final TreeMap<Long, Long> expiringBySecondsLeft = new TreeMap<>();
  private long lastingDigests;
  private long lasting;

  static KeyTally of(TenantData data, Runnable eachPage) {
    KeyTally tally = new KeyTally();
    data.export(
        page -> {
          eachPage.run();
          tally.add(page);
        });
    return tally;
  }

  void add(List<StoredKey> page) {
    for (StoredKey key : page) {
      if (key.secondsLeft() > 0) {
        expiringBySecondsLeft.merge(key.secondsLeft(), 1L, Long::sum);
      } else {
        lastingDigests += digest(key);
        lasting++;
      }
    }
  }

  long count() {
    return lasting + outliving(0);
  }

  /** Whether the keys that never expire have the same names and values. */
  boolean hasLastingKeysOf(KeyTally other) {
    return lasting == other.lasting && lastingDigests == other.lastingDigests;
  }

  /** Whether these could be the original's keys, given that some have expired in the meantime. */
  boolean isCopyOf(KeyTally original, Duration later) {
    return hasLastingKeysOf(original)
        && count() <= original.count()
        && outliving(0) >= original.outliving(later.toSeconds() + SLACK_SECONDS);
  }

  /** Two CRCs are enough against accidents. SHA-256 would block writes for seconds longer. */
  private static long digest(StoredKey key) {
    byte[] name = (key.name() + "\0").getBytes(UTF_8);
    byte[] value = key.value().toByteArray();
    long digest = 0;
    for (Checksum sum : List.<Checksum>of(new CRC32(), new CRC32C())) {
      sum.update(name);
      sum.update(value);
      digest = (digest << 32) | sum.getValue();
    }
    return digest;
  }

  private long outliving(long seconds) {
    return expiringBySecondsLeft.tailMap(seconds, false).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }
}
