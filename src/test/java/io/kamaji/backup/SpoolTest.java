package io.kamaji.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoredKey;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @TempDir Path folder;

  @Test
  void anArchiveThatARestoreWouldRefuseForItsSizeIsNotWritten() {
    Spool spool = new Spool(folder, 10_000);

    assertThat(write(spool, 9_000).keys()).isOne();
    assertThatThrownBy(() -> write(spool, 10_000))
        .isInstanceOf(ArchiveException.class)
        .hasMessageContaining("larger than the limit");
  }

  private static Archive.Summary write(Spool spool, int bytes) {
    byte[] value = new byte[bytes];
    new Random(1).nextBytes(value);
    List<StoredKey> keys = List.of(new StoredKey("/registry/a", ByteString.copyFrom(value), 0));
    return spool.write(
        "uid",
        file ->
            Archive.write(
                file, ArchiveTest.KEY, ArchiveTest.MANIFEST, pages -> pages.accept(keys), () -> 1));
  }
}
