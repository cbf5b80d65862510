package io.kamaji.backup;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.kamaji.api.Settings;
import io.kamaji.datastore.StoredKey;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Archives on their way, as files. They are encrypted, so no key reaches the disk. */
@Singleton
public final class Spool {
  /** Keeps one archive from filling the node's disk. */
  static final long LARGEST = 8L << 30;

  private static final String SUFFIX = ".archive";

  private final Path folder;
  private final long largest;

  @Inject
  Spool(Settings settings) {
    this(settings.spoolFolder(), LARGEST);
  }

  Spool(Path folder, long largest) {
    this.folder = folder;
    this.largest = largest;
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
    try (source) {
      write(uid, file -> copy(source, file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every archive passes the same limit, so none is written that could not be restored. */
  public <T> T write(String uid, Function<OutputStream, T> writer) {
    try (OutputStream file = new Limited(Files.newOutputStream(fileOf(uid)), largest)) {
      return writer.apply(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long size(String uid) {
    try {
      return Files.size(fileOf(uid));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In hex, as a TenantBackup's status has it. */
  public String sha256(String uid) {
    try {
      return MoreFiles.asByteSource(fileOf(uid)).hash(Hashing.sha256()).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** See {@link Archive#keyIdOf}. */
  public Optional<String> keyIdOf(String uid) {
    try (InputStream file = Files.newInputStream(fileOf(uid))) {
      return Archive.keyIdOf(file);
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

  private static long copy(InputStream source, OutputStream file) {
    try {
      return source.transferTo(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Limited extends FilterOutputStream {
    private long room;

    Limited(OutputStream file, long room) {
      super(file);
      this.room = room;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      room -= length;
      if (room < 0) {
        throw new ArchiveException("the archive is larger than the limit of 8 GiB");
      }
      out.write(bytes, from, length);
    }
  }
}
