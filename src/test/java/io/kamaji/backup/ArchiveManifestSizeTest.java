package io.kamaji.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.json.Json;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

/** Whoever restores from a file chooses its key, and so every byte of it. */
class ArchiveManifestSizeTest {
  @Test
  void theDensestSpecThatWasEverAdmittedOpens() {
    assertThat(read((256 << 10) / 3).manifest().name()).isEqualTo("alpha");
  }

  @Test
  void aManifestThatWouldFillTheHeapIsRefusedUnparsed() {
    assertThatThrownBy(() -> read(500_000))
        .isInstanceOf(ArchiveException.class)
        .hasMessageContaining("manifest is larger than");
  }

  @Test
  void noArchiveIsWrittenWithAManifestThatWouldBeRefused() {
    ArchiveManifest manifest =
        Json.read(ForgedArchive.manifestWithValues(500_000), ArchiveManifest.class);

    assertThatThrownBy(
            () ->
                Archive.write(
                    OutputStream.nullOutputStream(),
                    ArchiveTest.KEY,
                    manifest,
                    keys -> {},
                    () -> 1))
        .hasMessageContaining("manifest is larger than");
  }

  private static Archive.Summary read(int values) {
    return Archive.read(
        new ByteArrayInputStream(ForgedArchive.withValues(values)), ArchiveTest.KEY, keys -> {});
  }
}
