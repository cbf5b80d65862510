package io.kamaji.backup;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.config.Settings;
import io.kamaji.datastore.StoredKey;
import io.kamaji.kube.cache.Caches;
import io.kamaji.limit.ByteBudget;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Temporary files for archives in transit. They are encrypted, so no key reaches the disk. */
@Singleton
public final class Spool {
  /** Keeps one archive from filling the node's disk. */
  static final long LARGEST = 8L << 30;

  /** The limit for all files. One namespace may use two thirds: two of the largest archives. */
  private static final long TOTAL = 3 * LARGEST;

  private static final String SUFFIX = ".archive";

  private interface FileWork<T> {
    T run() throws IOException;
  }

  private record Reservation(String namespace, long bytes) {}

  private final Path folder;
  private final long largest;
  private final ByteBudget budget;
  private final UnaryOperator<String> namespaceOf;
  private final Map<String, Reservation> reservations = new HashMap<>();

  @Inject
  Spool(Settings settings, Caches caches) {
    this(settings.spoolFolder(), LARGEST, TOTAL, uid -> namespaceOf(uid, caches));
  }

  Spool(Path folder, long largest, long total, UnaryOperator<String> namespaceOf) {
    this.folder = folder;
    this.largest = largest;
    this.budget = new ByteBudget(() -> total);
    this.namespaceOf = namespaceOf;
  }

  /** Reserves room for the file until it is dropped. Throws if it is too large or there is none. */
  synchronized void reserve(String uid, long bytes) {
    if (bytes > largest) {
      throw new ArchiveException("the archive is larger than the limit of 8 GiB");
    }
    Reservation held =
        reservations.computeIfAbsent(uid, unused -> new Reservation(namespaceOf.apply(uid), 0));
    if (bytes > held.bytes()) {
      if (!budget.take(held.namespace(), bytes - held.bytes())) {
        throw new SpoolFullException();
      }
      reservations.put(uid, new Reservation(held.namespace(), bytes));
    }
  }

  /** Where the archive of the resource with this UID is, or will be. */
  public Path fileOf(String uid) {
    return unchecked(() -> Files.createDirectories(folder).resolve(uid + SUFFIX));
  }

  public void fill(String uid, InputStream source) {
    try (source) {
      write(uid, file -> unchecked(() -> source.transferTo(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every archive passes the same limit, so none is written that could not be restored. */
  public <T> T write(String uid, Function<OutputStream, T> writer) {
    try (OutputStream file = new Limited(Files.newOutputStream(fileOf(uid)), uid)) {
      return writer.apply(file);
    } catch (ArchiveException | SpoolFullException e) {
      drop(uid);
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long size(String uid) {
    return unchecked(() -> Files.size(fileOf(uid)));
  }

  /** In hex, as a TenantBackup's status has it. */
  public String sha256(String uid) {
    return unchecked(() -> MoreFiles.asByteSource(fileOf(uid)).hash(Hashing.sha256()).toString());
  }

  /** The {@link ArchiveKey#id} of the key that opens the file, unless it is of version 1. */
  public Optional<String> keyIdOf(String uid) {
    try (InputStream file = Files.newInputStream(fileOf(uid))) {
      return ArchiveHeader.read(file).keyId();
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
    unchecked(() -> Files.deleteIfExists(folder.resolve(uid + SUFFIX)));
    release(uid);
  }

  private synchronized void release(String uid) {
    Reservation held = reservations.remove(uid);
    if (held != null) {
      budget.release(held.namespace(), held.bytes());
    }
  }

  /** Resources that have been deleted meanwhile share the empty name. */
  private static String namespaceOf(String uid, Caches caches) {
    return Stream.<HasMetadata>concat(caches.backups.values(), caches.restores.values())
        .map(HasMetadata::getMetadata)
        .filter(metadata -> uid.equals(metadata.getUid()))
        .map(ObjectMeta::getNamespace)
        .findFirst()
        .orElse("");
  }

  private static <T> T unchecked(FileWork<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Limited extends FilterOutputStream {
    private final String uid;
    private long written;

    Limited(OutputStream file, String uid) {
      super(file);
      this.uid = uid;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      written += length;
      reserve(uid, written);
      out.write(bytes, from, length);
    }
  }
}
