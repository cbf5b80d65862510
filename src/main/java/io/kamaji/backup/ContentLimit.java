package io.kamaji.backup;

import io.kamaji.datastore.StoredKey;
import java.util.List;

/** Bounds an archive's content, since a file can unpack to a thousand times its size. */
final class ContentLimit {
  static final long LARGEST = 64L << 30;

  /** What the format adds to each key, so that empty ones count too. */
  private static final int FRAMING = 16;

  private long left;

  ContentLimit(long bytes) {
    left = bytes;
  }

  void count(List<StoredKey> page) {
    for (StoredKey key : page) {
      left -= FRAMING + key.name().length() + key.value().size();
    }
    if (left < 0) {
      throw new ArchiveException(
          "the archive's keys and values are larger than the limit of 64 GiB");
    }
  }
}
