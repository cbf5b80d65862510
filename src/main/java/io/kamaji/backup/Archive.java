package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.kamaji.api.Json;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.datastore.StoredKey;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The archive's format, which docs/backup-format.md describes. */
public final class Archive {
  private static final String MAGIC = "kamaji-backup ";
  private static final byte[] HEADER = (MAGIC + "1\n").getBytes(UTF_8);

  private static final int BUFFER_BYTES = 64 << 10;
  private static final int LARGEST_FIELD = 16 << 20;
  private static final int PAGE_BYTES = 2 << 20;
  private static final int PAGE_KEYS = 1000;

  /**
   * What a whole archive holds besides the keys.
   *
   * @param revision no client had seen a higher one when the keys were read
   */
  public record Summary(ArchiveManifest manifest, long keys, long revision) {}

  private Archive() {}

  /**
   * Closes {@code out} only once the archive is whole, and gives the number of keys.
   *
   * @param revision asked for after the last key
   */
  public static long write(
      OutputStream out,
      ArchiveKey key,
      ArchiveManifest manifest,
      Consumer<Consumer<List<StoredKey>>> export,
      LongSupplier revision) {
    try {
      out.write(HEADER);
      DataOutputStream data =
          new DataOutputStream(
              new BufferedOutputStream(
                  new GZIPOutputStream(key.sealing(out, HEADER), BUFFER_BYTES), BUFFER_BYTES));
      writeField(data, Json.write(manifest).getBytes(UTF_8));
      LongAdder count = new LongAdder();
      export.accept(
          page -> {
            page.forEach(entry -> writeKey(data, entry));
            count.add(page.size());
          });
      data.writeInt(0);
      data.writeLong(count.sum());
      data.writeLong(revision.getAsLong());
      data.flush();
      data.close();
      return count.sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each page is authentic, but only a return shows that none is missing. */
  public static Summary read(InputStream in, ArchiveKey key, Consumer<List<StoredKey>> pages) {
    try {
      requireHeader(in.readNBytes(HEADER.length));
      InputStream opened = key.opening(in, HEADER);
      DataInputStream data =
          new DataInputStream(
              new BufferedInputStream(new GZIPInputStream(opened, BUFFER_BYTES), BUFFER_BYTES));
      ArchiveManifest manifest = manifest(readField(data));
      long count = readKeys(data, pages);
      long stated = data.readLong();
      long revision = data.readLong();
      if (stated != count || revision < 0 || data.read() >= 0 || opened.read() >= 0) {
        throw malformed();
      }
      return new Summary(manifest, count, revision);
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
      page.add(new StoredKey(new String(name, UTF_8), ByteString.copyFrom(value), secondsLeft));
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

  private static void requireHeader(byte[] found) {
    if (!Arrays.equals(found, HEADER)) {
      throw new ArchiveException(
          found.length == HEADER.length && new String(found, UTF_8).startsWith(MAGIC)
              ? "the archive has a format version that this release does not know"
              : "this is not a backup archive");
    }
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
      // The parser's words may quote a key.
      throw malformed();
    }
  }

  private static void writeKey(DataOutputStream data, StoredKey key) {
    try {
      writeField(data, key.name().getBytes(UTF_8));
      data.writeLong(key.secondsLeft());
      writeField(data, key.value().toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeField(DataOutputStream data, byte[] field) throws IOException {
    if (field.length > LARGEST_FIELD) {
      throw new ArchiveException("a value is larger than the 16 MiB that an archive allows");
    }
    data.writeInt(field.length);
    data.write(field);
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
