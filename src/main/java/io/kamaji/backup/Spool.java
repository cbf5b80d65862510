package io.kamaji.backup;

import io.kamaji.api.Settings;
import io.kamaji.datastore.StoredKey;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Archives on their way, as files. They are encrypted, so no key reaches the disk. */
@Singleton
public final class Spool {
  /** Keeps one archive from filling the node's disk. */
  static final long LARGEST = 8L << 30;

  private static final String SUFFIX = ".archive";

  private final Path folder;

  Spool(Settings settings) {
    folder = settings.spoolFolder();
  }

  /** Where the archive of the resource with this UID is, or will be. */
  public Path fileOf(String uid) {
    try {
      return Files.createDirectories(folder).resolve(uid + SUFFIX);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void fill(String uid, InputStream source) {
    try (source;
        OutputStream file = Files.newOutputStream(fileOf(uid))) {
      byte[] buffer = new byte[64 << 10];
      long size = 0;
      for (int length = source.read(buffer); length >= 0; length = source.read(buffer)) {
        size += length;
        if (size > LARGEST) {
          throw new ArchiveException("the archive is larger than the limit of 8 GiB");
        }
        file.write(buffer, 0, length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Archive.Summary read(String uid, ArchiveKey key, Consumer<List<StoredKey>> pages) {
    try (InputStream file = Files.newInputStream(fileOf(uid))) {
      return Archive.read(file, key, pages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void drop(String uid) {
    try {
      Files.deleteIfExists(folder.resolve(uid + SUFFIX));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
