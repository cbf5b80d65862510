package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.tenant.KamajiBackup;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.value.SecretData;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Secrets and the Deployment of tenants on PostgreSQL, new and Kamaji's. */
class KineTenantIT {
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator("--kine-image=example/kine:new");

  private static final String ON_SQL = "{dataStore: sql}";
  private static final String KAMAJIS_PODS =
      """
      initContainers: [{name: chmod, image: example/kine:old}]
      containers:
        - {name: kube-apiserver, image: %s, args: %s}
        - {name: kine, image: example/kine:old}
      """;
  private static Postgres postgres;

  private final String name = TestHost.uniqueName("tenant") + "x";
  private final String schema = TestHost.uniqueName("kamajis");

  @BeforeAll
  static void startPostgres() {
    postgres = new Postgres(StoreServer.Security.MUTUAL_TLS);
    SANDBOX.addDataStore("sql", postgres.spec());
  }

  @AfterAll
  static void stopPostgres() {
    postgres.close();
  }

  @Test
  void anEditedPasswordIsSetInTheDatabaseAndRolledOut() {
    TestTenant tenant = settled();
    SecretData config = tenant.secret("datastore-config");
    assertThat(config.text("DB_CONNECTION_STRING")).isEqualTo(postgres.address().toString());
    assertThat(signsIn(config)).isTrue();
    assertThat(Certificates.in(tenant.secret("datastore-certificate"), "server").certificate())
        .isEqualTo(StoreServer.CLIENT.certificate());
    assertThat(template().at("/spec/initContainers/0/image").asText())
        .isEqualTo("example/kine:new");

    SecretData edited = config.with("DB_PASSWORD", SqlServer.AWKWARD_PASSWORD);
    SANDBOX.secrets.patch(name + "-datastore-config", Manifests.dataPatch(edited));

    eventually(() -> assertThat(template().toString()).contains(edited.checksum()));
    assertThat(tenant.secret("datastore-config")).isEqualTo(edited);
    assertThat(List.of(signsIn(edited), signsIn(config))).containsExactly(true, false);
  }

  @Test
  void theAdministratorsNameIsRefusedAndItsPasswordStays() {
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant(name, "{dataStore: sql, dataStoreUsername: postgres}"));
    tenant.awaitWaiting("NameRefused");

    assertThat(tenant.secret("datastore-config").encoded()).containsOnlyKeys("DB_PASSWORD");
    assertThat(postgres.query("", "SELECT 1")).isEqualTo("1");
  }

  @Test
  void kamajisTenantKeepsItsSecretsItsPodsAndItsImage() {
    List<SecretData> kamajis = leaveWhatKamajiMakes("theirs");
    TestTenant tenant =
        SANDBOX.create(Manifests.merged(Manifests.tenant(name, ON_SQL), TestTenant.PAUSE));
    SANDBOX.tenants.patch(
        name + "/status",
        "{status: {storage: {driver: PostgreSQL, dataStoreName: sql, setup: {schema: %1$s, user: %1$s}}}}"
            .formatted(schema));
    tenant.patch(TestTenant.RESUME);
    tenant.awaitSettled();
    assertThat(storeSecrets(tenant)).isEqualTo(kamajis);

    JsonNode theirs = replaceTheDeploymentWithKamajis(tenant);
    eventually(
        () ->
            assertThat(
                    SANDBOX
                        .deployments
                        .get(name)
                        .at("/metadata/annotations")
                        .has(Annotations.APPLIED_HASH))
                .isTrue());
    assertThat(template()).isEqualTo(theirs);

    tenant.patch("{spec: {controlPlane: {deployment: {extraArgs: {kine: [--debug]}}}}}");
    eventually(
        () -> assertThat(template().at("/spec/initContainers/0/name").asText()).isEqualTo("kine"));
    assertThat(template().at("/spec/initContainers").findValuesAsText("image"))
        .containsExactly("example/kine:old");
    assertThat(template().at("/spec/containers")).hasSize(3);
  }

  @Test
  void fromABackupItsPasswordProvesItsTitle() {
    List<SecretData> kamajis = leaveWhatKamajiMakes("theirs");

    TestTenant tenant = settled();

    assertThat(tenant.schema()).isEqualTo(schema);
    assertThat(storeSecrets(tenant)).isEqualTo(kamajis);
  }

  @Test
  void aWrongPasswordProvesNothingAndIsNotSet() {
    SecretData config = leaveWhatKamajiMakes("guessed").get(0);

    assertThat(SANDBOX.create(Manifests.tenant(name, ON_SQL)).awaitWaiting("NameRefused"))
        .contains(schema);
    assertThat(signsIn(config.with("DB_PASSWORD", "theirs"))).isTrue();
  }

  /** Gives the two Secrets, of which the first holds this password. */
  private List<SecretData> leaveWhatKamajiMakes(String password) {
    postgres.query(
        "",
        """
        CREATE ROLE "%1$s" LOGIN PASSWORD 'theirs';
        CREATE DATABASE "%1$s" OWNER "%1$s";
        """
            .formatted(schema));
    SecretData config =
        SecretData.EMPTY
            .with("DB_CONNECTION_STRING", postgres.address().toString())
            .with("DB_SCHEMA", schema)
            .with("DB_USER", schema)
            .with("DB_PASSWORD", password);
    SecretData certificate =
        Certificates.asData("server", StoreServer.CLIENT)
            .with("ca.crt", StoreServer.CA.certificatePem() + "\n");
    KamajiBackup backup = new KamajiBackup(SANDBOX, name, schema);
    backup.restoreKeys();
    backup.restore("datastore-config", config);
    backup.restore("datastore-certificate", certificate);
    return List.of(config, certificate);
  }

  /** Its pods have the present keys, and kine as an ordinary container. Gives their template. */
  private JsonNode replaceTheDeploymentWithKamajis(TestTenant tenant) {
    tenant.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();
    JsonNode apiServer = template().at("/spec/containers/0");
    ObjectNode kamajis =
        Manifests.merged(
            Manifests.backupOf(SANDBOX.deployments.get(name)), "{metadata: {annotations: null}}");
    kamajis
        .withObject("/spec/template")
        .set(
            "spec",
            Manifests.yaml(KAMAJIS_PODS.formatted(apiServer.get("image"), apiServer.get("args"))));
    SANDBOX.deployments.delete(name);
    ApiServer.kubectl(kamajis.toString(), "create", "--field-manager=kamaji", "--filename=-")
        .text();
    JsonNode template = template();
    tenant.patch(TestTenant.RESUME);
    return template;
  }

  private TestTenant settled() {
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, ON_SQL));
    tenant.awaitSettled();
    return tenant;
  }

  private JsonNode template() {
    return SANDBOX.deployments.get(name).at("/spec/template");
  }

  private static List<SecretData> storeSecrets(TestTenant tenant) {
    return List.of(tenant.secret("datastore-config"), tenant.secret("datastore-certificate"));
  }

  private static boolean signsIn(SecretData config) {
    return postgres.as(StoreSecrets.login(config), config.text("DB_SCHEMA"), "SELECT 1").status()
        == 0;
  }
}
