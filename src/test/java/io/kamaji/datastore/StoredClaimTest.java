package io.kamaji.datastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.kamaji.json.Json;
import io.kamaji.pki.Digests;
import io.kamaji.value.StoreNames;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredClaimTest {
  private static final String FIRST = "5b0e4a3c-0000-4000-8000-000000000001";
  private static final String CLUSTER = "5b0e4a3c-0000-4000-8000-00000000000c";

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void eachFormatOpensToItsTenantAlone(int format) throws IOException {
    StoredClaim stored = StoredClaim.read(fixture(format));

    stored.requireHeldBy(claim("new", "token"), "it");
    assertThatThrownBy(() -> stored.requireHeldBy(claim("new", "other"), "it"))
        .hasMessageContaining("an earlier tenant");
    assertThatThrownBy(() -> stored.requireHeldBy(claim(FIRST, "token"), "it"))
        .hasMessageContaining("has passed to a restored copy");
  }

  @Test
  void format1HasNoMarks() throws IOException {
    StoredClaim stored = StoredClaim.read(fixture(1));

    assertThat(stored.data()).isEqualTo(DataMark.of(DataMark.Role.Unmarked));
    assertThat(stored.silentUids()).as("a former holder may be asleep").containsExactly(FIRST);
    assertThat(stored.released()).isFalse();
  }

  @Test
  void format2IsWrittenAsItIsRead() throws IOException {
    StoredClaim stored = StoredClaim.read(fixture(2));

    assertThat(stored.data())
        .isEqualTo(new DataMark(DataMark.Role.Copy, true, CLUSTER, "postgres", 4711L));
    assertThat(stored.silentUids()).isEqualTo(List.of(FIRST));
    assertThat(Json.write(stored)).isEqualTo(fixture(2).toString());
  }

  @Test
  void aNewerFormatIsRefusedWhateverItsFields() {
    assertThatThrownBy(() -> StoredClaim.read(Json.parse("{\"format\":3,\"uid\":[]}")))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("format 3", "upgrade");
  }

  @ParameterizedTest
  @ValueSource(strings = {"format", "uid", "tokenSha256", "data"})
  void aClaimThatLacksAFieldIsNone(String field) throws IOException {
    ObjectNode damaged = fixture(2).without(field);

    assertThatThrownBy(() -> StoredClaim.read(damaged))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void theClusterIsKnownInBothEncodingsAndNeverMistakenWhenEncrypted() {
    String metadata = "\n\u000bkube-system*$" + CLUSTER;
    String namespace = "\n" + (char) metadata.length() + metadata;
    String protobuf = "k8s\0\u0012" + (char) namespace.length() + namespace;
    String encrypted = ClusterId.of(ByteString.copyFromUtf8("k8s:enc:secretbox:v1:key:abc"));

    assertThat(List.of(protobuf, "{\"metadata\":{\"uid\":\"" + CLUSTER + "\"}}"))
        .extracting(value -> ClusterId.of(ByteString.copyFromUtf8(value)))
        .containsOnly(CLUSTER);
    assertThat(ClusterId.mayBeSame(CLUSTER, encrypted)).isTrue();
    assertThat(ClusterId.mayBeSame(CLUSTER, FIRST)).isFalse();
  }

  private static Claim claim(String uid, String token) {
    return new Claim(
        new StoreNames("shop", "shop-user"),
        "team",
        "shop",
        uid,
        Digests.sha256(token),
        Claim.Takes.NOTHING);
  }

  private static ObjectNode fixture(int format) throws IOException {
    try (InputStream in =
        StoredClaimTest.class.getResourceAsStream("/claim/format-" + format + ".json")) {
      return (ObjectNode) Json.parse(new String(in.readAllBytes(), UTF_8));
    }
  }
}
