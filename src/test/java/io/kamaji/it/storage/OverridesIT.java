package io.kamaji.it.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.SecretData;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resources that a tenant keeps in a second etcd. */
class OverridesIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Etcd SECOND = Etcd.shared(Etcd.OLD);
  private static final String EVENTS = "{dataStoreOverrides: [{resource: /events, dataStore: %s}]}";

  private final String name = TestHost.uniqueName("tenant");

  @BeforeAll
  static void addStores() {
    SANDBOX.addDataStore("second", SECOND.spec());
    String nowhere = "{endpoints: ['" + TestHost.freeAddress() + "']}";
    addUnreachable("down", Manifests.merged(SECOND.spec(), nowhere));
    addUnreachable(
        "sql",
        Manifests.merged(
            Manifests.yaml(nowhere),
            "{driver: MySQL, basicAuth: {username: {content: YQ==}, password: {content: YQ==}}}"));
    ObjectNode foreign = Manifests.merged(SECOND.spec(), nowhere);
    Credential ca = Certificates.issuer().authority("etcd-ca");
    StoreServer.inline(foreign, "/tlsConfig/certificateAuthority/certificate", ca.certificatePem());
    StoreServer.inline(foreign, "/tlsConfig/certificateAuthority/privateKey", ca.keyPem());
    addUnreachable("foreign", foreign);
  }

  @Test
  void anOverrideIsProvisionedWiredAndCleanedEvenOnceItIsRemoved() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    SecretData certificate = tenant.secret("datastore-certificate");
    String schema = tenant.schema();
    JsonNode patch = Manifests.yaml("{spec: " + EVENTS.formatted("second") + "}");
    assertThat(SANDBOX.tenants.tryPatch(name, patch).warnings())
        .anyMatch(warning -> warning.contains("existing objects are not moved"));

    SANDBOX.tenants.patch(name, patch);
    tenant.awaitSettled();

    assertThat(pods()).contains("--etcd-servers-overrides=/events#" + SECOND.address.url());
    assertThat(tenant.secret("datastore-certificate")).isEqualTo(certificate);
    SECOND
        .as(Certificates.in(certificate, "server"), "", "put", "/" + schema + "/events/a", "b")
        .text();

    tenant.patch("{spec: {dataStoreOverrides: null}}");
    tenant.awaitSettled();
    assertThat(pods()).doesNotContain("--etcd-servers-overrides");
    SANDBOX.tenants.delete(name);
    SANDBOX.tenants.awaitGone(name);
    assertThat(SECOND.keys("/" + schema + "/")).isEmpty();
    assertThat(SECOND.users()).doesNotContain(schema);
  }

  @Test
  void podsAreNotSentToAStoreThatHasNotAnswered() {
    TestTenant tenant = SANDBOX.settledTenant(name);

    tenant.patch("{spec: " + EVENTS.formatted("down") + "}");

    assertThat(tenant.awaitWaiting("DataStoreUnreachable")).contains("down");
    assertThat(pods()).doesNotContain("--etcd-servers-overrides");
  }

  @ParameterizedTest
  @CsvSource({
    "default, absent, does not exist",
    "default, default, cannot be both",
    "default, sql, is not an etcd",
    "default, foreign, must have the same CA",
    "sql, second, works only for a tenant on etcd"
  })
  void admissionRefusesStoresThatDoNotGoTogether(String own, String target, String cause) {
    Http.Answer answer =
        SANDBOX.tenants.tryCreate(
            Manifests.merged(
                Manifests.tenant(name, EVENTS.formatted(target)),
                "{spec: {dataStore: " + own + "}}"));

    assertThat(answer.isSuccess()).isFalse();
    assertThat(answer.body()).contains("spec.dataStoreOverrides", cause);
  }

  @Test
  void aMoveOrAChangeOfCaThatBreaksAnOverrideIsRefused() {
    SANDBOX.addDataStore(name, SECOND.spec());
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, EVENTS.formatted(name)));
    tenant.awaitSettled();
    assertThat(
            SANDBOX.tenants.tryPatch(name, Manifests.yaml("{spec: {dataStore: foreign}}")).body())
        .contains("must have the same CA");

    Resources.DATASTORES.patch(
        name, Json.object().set("spec", Resources.DATASTORES.get("foreign").get("spec")));

    assertThat(tenant.awaitWaiting("InvalidSpec")).contains("must have the same CA");
  }

  private String pods() {
    return SANDBOX.deployments.get(name).at("/spec/template").toString();
  }

  private static void addUnreachable(String name, JsonNode spec) {
    Resources.DATASTORES.create(Manifests.dataStore(name, "", "", List.of()).set("spec", spec));
  }
}
