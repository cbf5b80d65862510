package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** Archives that {@link Archive#write} would not make, sealed with the tests' key. */
public final class ForgedArchive {
  private ForgedArchive() {}

  static ObjectNode manifestWithValues(int count) {
    ObjectNode manifest = (ObjectNode) Json.tree(ArchiveTest.MANIFEST);
    manifest.withObject("/spec").set("list", Json.tree(Collections.nCopies(count, Map.of())));
    return manifest;
  }

  /** It has no keys, and this many empty objects in its spec. */
  public static byte[] withValues(int count) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    byte[] header = new ArchiveHeader(Optional.of(ArchiveTest.KEY.id())).bytes();
    file.writeBytes(header);
    try (DataOutputStream data =
        new DataOutputStream(new GZIPOutputStream(ArchiveTest.KEY.encrypting(file, header)))) {
      byte[] text = manifestWithValues(count).toString().getBytes(UTF_8);
      data.writeInt(text.length);
      data.write(text);
      data.writeInt(0);
      data.writeLong(0);
      data.writeLong(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.toByteArray();
  }
}
