package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.datastore.StoredKey;
import io.kamaji.json.Json;
import io.kamaji.limit.JsonWeight;
import io.kamaji.pki.Digests;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The archive's format, which docs/reference/backup-format.md describes. */
public final class Archive {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int LARGEST_FIELD = 16 << 20;

  /** The limit on the manifest's size in memory, as {@link JsonWeight} estimates it. */
  private static final int LARGEST_PARSED_MANIFEST = 16 << 20;

  private static final int PAGE_BYTES = 512 << 10;
  private static final int PAGE_KEYS = 1000;

  /**
   * What a whole archive holds besides the keys.
   *
   * @param revision no client had seen a higher one when the keys were read
   * @param systemUid of the Namespace kube-system, which every cluster that has started has
   */
  public record Summary(
      ArchiveManifest manifest, long keys, long revision, Optional<String> systemUid) {
    /**
     * Identifies the cluster. It survives a restore, a move and a change of keys, and differs for a
     * tenant that started empty again. Data that no API server has served goes by its keys.
     */
    public String cluster() {
      return systemUid.orElseGet(
          () -> Digests.sha256(manifest.secret("sa-certificate").text("sa.key")).substring(0, 32));
    }
  }

  private Archive() {}

  /**
   * Writes an archive. It closes {@code out} only if the archive is complete.
   *
   * @param revision asked for after the last key
   */
  public static Summary write(
      OutputStream out,
      ArchiveKey key,
      ArchiveManifest manifest,
      Consumer<Consumer<List<StoredKey>>> export,
      LongSupplier revision) {
    try {
      byte[] header = new ArchiveHeader(Optional.of(key.id())).bytes();
      out.write(header);
      DataOutputStream data =
          new DataOutputStream(
              new BufferedOutputStream(
                  new GZIPOutputStream(key.encrypting(out, header), BUFFER_BYTES), BUFFER_BYTES));
      writeField(data, ByteString.copyFrom(withinLimit(Json.write(manifest).getBytes(UTF_8))));
      LongAdder count = new LongAdder();
      ClusterIdFinder clusterId = new ClusterIdFinder();
      ContentLimit limit = new ContentLimit(ContentLimit.LARGEST);
      export.accept(
          page -> {
            limit.count(page);
            page.forEach(entry -> writeKey(data, entry));
            count.add(page.size());
            clusterId.lookIn(page);
          });
      long reached = revision.getAsLong();
      data.writeInt(0);
      data.writeLong(count.sum());
      data.writeLong(reached);
      data.flush();
      data.close();
      return new Summary(manifest, count.sum(), reached, clusterId.uid());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Hands over authenticated pages. Only a normal return proves that none was missing. */
  public static Summary read(InputStream in, ArchiveKey key, Consumer<List<StoredKey>> pages) {
    return read(in, key, new ContentLimit(ContentLimit.LARGEST), pages);
  }

  static Summary read(
      InputStream in, ArchiveKey key, ContentLimit limit, Consumer<List<StoredKey>> pages) {
    try {
      ArchiveHeader header = ArchiveHeader.read(in);
      String needed = header.keyId().orElseGet(key::id);
      if (!needed.equals(key.id())) {
        throw new ArchiveException(
            "the archive has another key: its ID is %s, and the given key's is %s"
                .formatted(needed, key.id()));
      }
      InputStream decrypted = key.decrypting(in, header.bytes());
      DataInputStream data =
          new DataInputStream(
              new BufferedInputStream(new GZIPInputStream(decrypted, BUFFER_BYTES), BUFFER_BYTES));
      ArchiveManifest manifest = manifest(withinLimit(readField(data)));
      ClusterIdFinder clusterId = new ClusterIdFinder();
      long count =
          readKeys(
              data,
              page -> {
                limit.count(page);
                clusterId.lookIn(page);
                pages.accept(page);
              });
      long stated = data.readLong();
      long revision = data.readLong();
      if (stated != count || revision < 0 || data.read() >= 0 || decrypted.read() >= 0) {
        throw malformed();
      }
      return new Summary(manifest, count, revision, clusterId.uid());
    } catch (IOException e) {
      throw new ArchiveException("the archive is cut short, was altered, or has another key");
    }
  }

  private static long readKeys(DataInputStream data, Consumer<List<StoredKey>> pages)
      throws IOException {
    List<StoredKey> page = new ArrayList<>();
    long count = 0;
    long bytes = 0;
    for (byte[] name = readField(data); name.length > 0; name = readField(data)) {
      long secondsLeft = data.readLong();
      byte[] value = readField(data);
      if (secondsLeft < 0) {
        throw malformed();
      }
      page.add(
          new StoredKey(
              new String(name, UTF_8), UnsafeByteOperations.unsafeWrap(value), secondsLeft));
      count++;
      bytes += name.length + value.length;
      if (bytes >= PAGE_BYTES || page.size() == PAGE_KEYS) {
        pages.accept(page);
        page = new ArrayList<>();
        bytes = 0;
      }
    }
    if (!page.isEmpty()) {
      pages.accept(page);
    }
    return count;
  }

  private static byte[] withinLimit(byte[] manifest) {
    if (JsonWeight.of(manifest) > LARGEST_PARSED_MANIFEST) {
      throw new ArchiveException("the archive's manifest is larger than the limit of 16 MiB");
    }
    return manifest;
  }

  private static ArchiveManifest manifest(byte[] text) {
    try {
      JsonNode tree = Json.parse(new String(text, UTF_8));
      if (!Stream.of(
              "time",
              "namespace",
              "name",
              "uid",
              "spec",
              "kubernetesVersion",
              "dataStore",
              "driver",
              "schema")
          .allMatch(tree::hasNonNull)) {
        throw malformed();
      }
      return Json.read(tree, ArchiveManifest.class);
    } catch (IllegalArgumentException e) {
      // The parser's message may quote one of the tenant's private keys.
      throw malformed();
    }
  }

  private static void writeKey(DataOutputStream data, StoredKey key) {
    try {
      writeField(data, ByteString.copyFromUtf8(key.name()));
      data.writeLong(key.secondsLeft());
      writeField(data, key.value());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeField(DataOutputStream data, ByteString field) throws IOException {
    if (field.size() > LARGEST_FIELD) {
      throw new ArchiveException("a value is larger than the 16 MiB that an archive allows");
    }
    data.writeInt(field.size());
    // writeTo would copy the whole value first.
    field.newInput().transferTo(data);
  }

  private static byte[] readField(DataInputStream data) throws IOException {
    int length = data.readInt();
    if (length < 0 || length > LARGEST_FIELD) {
      throw malformed();
    }
    byte[] field = new byte[length];
    data.readFully(field);
    return field;
  }

  private static ArchiveException malformed() {
    return new ArchiveException("the archive has the right key, but not the form of its version");
  }
}
