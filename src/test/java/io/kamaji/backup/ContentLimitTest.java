package io.kamaji.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.datastore.StoredKey;
import io.kamaji.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContentLimitTest {
  private static final StoredKey ZEROS =
      new StoredKey("/registry/zeros", ByteString.copyFrom(new byte[1 << 20]), 0);

  @Test
  void aSmallArchiveThatUnpacksToMoreThanTheLimitIsRefusedEarly() {
    byte[] archive = written(10);
    List<StoredKey> read = new ArrayList<>();

    assertThatThrownBy(
            () ->
                Archive.read(
                    new ByteArrayInputStream(archive),
                    ArchiveTest.KEY,
                    new ContentLimit(3 << 20),
                    read::addAll))
        .isInstanceOf(ArchiveException.class)
        .hasMessageContaining("keys and values are larger");
    assertThat(archive.length).isLessThan(100_000);
    assertThat(read).hasSize(2);
  }

  @Test
  void noArchiveIsWrittenThatWouldBeRefused() {
    assertThatThrownBy(() -> written(64 << 10)).hasMessageContaining("keys and values are larger");
  }

  private static byte[] written(int mebibytes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Archive.write(
        bytes,
        ArchiveTest.KEY,
        Json.read(ForgedArchive.manifestWithValues(1), ArchiveManifest.class),
        pages -> pages.accept(Collections.nCopies(mebibytes, ZEROS)),
        () -> 1);
    return bytes.toByteArray();
  }
}
