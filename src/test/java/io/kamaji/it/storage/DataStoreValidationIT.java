package io.kamaji.it.storage;

import static io.kamaji.it.support.Resources.DATASTORES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a DataStore is found valid. */
class DataStoreValidationIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String TLS = "TLSConfigurationValidationFailed";

  private final String name = TestHost.uniqueName("store");
  private final SecretData keys = Manifests.storeKeys();
  private final ObjectNode manifest =
      Manifests.dataStore(
          name, SANDBOX.namespace, name, List.of(Etcd.shared(Etcd.CURRENT).address));

  @Test
  void followsItsSecretAsThatComesAndGoes() {
    DATASTORES.create(manifest);
    assertThat(awaitInvalid(TLS))
        .contains("Secret " + SANDBOX.namespace + "/" + name + " does not exist");

    createSecret(keys);
    awaitUsable();

    SANDBOX.secrets.delete(name);
    assertThat(awaitInvalid(TLS)).contains("does not exist");
  }

  @Test
  void namesAMissingKey() {
    createSecret(keys);
    SANDBOX.secrets.patch(name, "{data: {root.key: null}}");
    DATASTORES.create(manifest);
    assertThat(awaitInvalid(TLS)).contains("clientCertificate.privateKey", "root.key");

    SANDBOX.secrets.patch(name, Manifests.dataPatch(keys));
    awaitUsable();
  }

  @ParameterizedTest
  @CsvSource({
    "ca.key, root.key, certificateAuthority",
    "root.key, ca.key, clientCertificate",
    "ca.crt, ca.key, certificateAuthority"
  })
  void namesAKeyThatHoldsTheWrongThing(String key, String valueOf, String field) {
    createSecret(keys.with(key, keys.text(valueOf)));
    DATASTORES.create(manifest);
    assertThat(awaitInvalid(TLS)).contains("spec.tlsConfig." + field);

    SANDBOX.secrets.patch(name, Manifests.dataPatch(keys));
    awaitUsable();
  }

  @Test
  void refusesASchemeInAnEndpoint() {
    createSecret(keys);
    DATASTORES.create(
        Manifests.merged(
            manifest, "{spec: {endpoints: ['" + Etcd.shared(Etcd.CURRENT).address.url() + "']}}"));
    assertThat(awaitInvalid("EndpointValidationFailed")).contains("spec.endpoints", "no scheme");

    DATASTORES.patch(name, manifest);
    awaitUsable();
  }

  @Test
  void saysThatAnSqlStoreNamesNoAdministrator() {
    createSecret(keys);
    DATASTORES.create(
        Manifests.merged(
            manifest, "{spec: {driver: MySQL, tlsConfig: {clientCertificate: null}}}"));
    assertThat(awaitInvalid("BasicAuthValidationFailed")).contains("spec.basicAuth");

    // The driver cannot be changed in place.
    DATASTORES.delete(name);
    DATASTORES.awaitGone(name);
    DATASTORES.create(manifest);
    awaitUsable();
  }

  /** In some rounds it arrives during the pass for its predecessor's deletion. */
  @Test
  void oneThatIsMadeAgainAtOnceIsProbed() {
    createSecret(keys);
    for (int round = 0; round < 40; round++) {
      DATASTORES.create(manifest);
      awaitUsable();
      DATASTORES.erase(name);
    }
  }

  @Test
  void saysThatTheSpecIsMissing() {
    createSecret(keys);
    DATASTORES.create(Manifests.merged(manifest, "{spec: null}"));
    assertThat(awaitInvalid("SpecMissing")).contains("spec");

    DATASTORES.patch(name, manifest);
    awaitUsable();
  }

  @Test
  void readsPemWithWindowsLineEndsAndBlankLines() {
    createSecret(changed(pem -> pem.replace("\n", "\r\n") + "\r\n\n"));
    DATASTORES.create(manifest);

    awaitUsable();
  }

  @Test
  void readsPemWithNoLastLineEnd() {
    createSecret(changed(String::strip));
    DATASTORES.create(manifest);

    awaitUsable();
  }

  @Test
  void prefersInlineContentToAReference() {
    for (JsonNode value : manifest.findParents("secretReference")) {
      ((ObjectNode) value)
          .put("content", keys.encoded().get(value.at("/secretReference/keyPath").asText()));
    }
    DATASTORES.create(manifest);

    awaitUsable();
  }

  private SecretData changed(UnaryOperator<String> change) {
    SecretData data = keys;
    for (String key : keys.encoded().keySet()) {
      data = data.with(key, change.apply(keys.text(key)));
    }
    return data;
  }

  private void createSecret(SecretData data) {
    SANDBOX.secrets.create(Manifests.secret(name, data));
  }

  private String awaitInvalid(String reason) {
    JsonNode condition = DATASTORES.awaitCondition(name, DataStoreStatus.VALIDATION, reason);
    assertThat(DATASTORES.get(name).requiredAt("/status/ready").asBoolean()).isFalse();
    return condition.path("message").asText();
  }

  private void awaitUsable() {
    DATASTORES.awaitCondition(name, DataStoreStatus.VALIDATION, "DataStoreIsValid");
    DATASTORES.awaitCondition(name, DataStoreStatus.REACHABLE, "Reachable");
    assertThat(DATASTORES.get(name).at("/status/ready").asBoolean()).isTrue();
  }
}
