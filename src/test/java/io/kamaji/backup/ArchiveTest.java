package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.datastore.StoredKey;
import io.kamaji.model.Manifests;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchiveTest {
  static final ArchiveKey KEY = ArchiveKey.of("0123456789abcdef0123456789abcdef").orElseThrow();
  static final ArchiveManifest MANIFEST =
      new ArchiveManifest(
          "2030-01-02T03:04:05Z",
          "team",
          "alpha",
          "uid",
          Map.of("a", "b"),
          Manifests.yaml("{dataStore: default}"),
          "v1.34.3",
          "default",
          DataStoreSpec.Kind.etcd,
          "schema",
          Map.of("ca", Map.of("ca.key", "c2VjcmV0")),
          Map.of(),
          null,
          null);
  private static final List<StoredKey> KEYS =
      List.of(
          new StoredKey("/registry/configmaps/default/\u00e4", ByteString.copyFromUtf8("value"), 0),
          new StoredKey("/registry/events/default/b", ByteString.EMPTY, 60));

  /** The file is never written again: every release must open it. */
  @Test
  void anArchiveOfVersionOneOpensWhole() throws IOException {
    List<StoredKey> found = new ArrayList<>();

    Archive.Summary summary =
        Archive.read(
            new ByteArrayInputStream(
                Files.readAllBytes(Path.of("src/test/resources/backup/version-1.backup"))),
            KEY,
            found::addAll);

    assertThat(summary).isEqualTo(new Archive.Summary(MANIFEST, 2, 42, Optional.empty()));
    assertThat(found).isEqualTo(KEYS);
  }

  /** The same holds for this file. */
  @Test
  void anArchiveOfVersionTwoNamesItsKeyAndOpensWhole() throws IOException {
    byte[] whole = Files.readAllBytes(Path.of("src/test/resources/backup/version-2.backup"));
    List<StoredKey> found = new ArrayList<>();

    Archive.Summary summary = Archive.read(new ByteArrayInputStream(whole), KEY, found::addAll);

    assertThat(ArchiveHeader.read(new ByteArrayInputStream(whole)).keyId()).contains(KEY.id());
    assertThat(summary.cluster()).isEqualTo("7b0e7d2c-5a41-4c0b-9f3e-2d6a8c1e4b90");
    assertThat(summary.manifest().annotations()).isEqualTo(Map.of("c", "d"));
    assertThat(summary.manifest().endpoint()).isEqualTo("alpha.example.com:6443");
    assertThat(found).hasSize(3).containsAll(KEYS);
  }

  @Test
  void aConfigMapCannotPassForTheClustersIdentity() {
    StoredKey namespace =
        new StoredKey("/registry/namespaces/kube-system", ByteString.copyFromUtf8("k8s:enc:x"), 0);
    StoredKey lookalike =
        new StoredKey("/registry/configmaps/namespaces/kube-system", ByteString.EMPTY, 0);

    assertThat(clusterOf(List.of(lookalike, namespace)))
        .isEqualTo(clusterOf(List.of(namespace)))
        .isNotEqualTo(clusterOf(List.of(lookalike)));
  }

  @Test
  void everyCutAndEveryChangedByteIsRefused() {
    byte[] whole = write(KEYS);

    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      assertRefused(changed);
      assertRefused(Arrays.copyOf(whole, at));
    }
  }

  @Test
  void aCutBetweenTwoSegmentsIsRefused() {
    byte[] value = new byte[3 << 20];
    new Random(1).nextBytes(value);
    byte[] whole = write(List.of(new StoredKey("large", ByteString.copyFrom(value), 0)));

    assertThat(Archive.read(new ByteArrayInputStream(whole), KEY, page -> {}).keys()).isOne();
    assertRefused(
        Arrays.copyOf(whole, "kamaji-backup 2\nkey 0123456789abcdef\n".length() + (2 << 20)));
  }

  @Test
  void aLaterVersionIsNamedAsSuch() {
    assertThatThrownBy(
            () ->
                Archive.read(
                    new ByteArrayInputStream("kamaji-backup 3\n".getBytes(UTF_8)), KEY, page -> {}))
        .hasMessageContaining("format version");
  }

  @Test
  void aShortKeyIsNoKey() {
    assertThat(ArchiveKey.of("x".repeat(31) + "\n")).isEmpty();
  }

  private static String clusterOf(List<StoredKey> keys) {
    return Archive.read(new ByteArrayInputStream(write(keys)), KEY, page -> {}).cluster();
  }

  private static void assertRefused(byte[] archive) {
    assertThatThrownBy(() -> Archive.read(new ByteArrayInputStream(archive), KEY, page -> {}))
        .isInstanceOf(ArchiveException.class);
  }

  private static byte[] write(List<StoredKey> keys) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Archive.write(out, KEY, MANIFEST, pages -> pages.accept(keys), () -> 42);
    return out.toByteArray();
  }
}
