package io.kamaji.e2e.storage;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two tenants on one etcd, where one's schema is the start of the other's. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class IsolationIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();
  private static Tenant a;
  private static Tenant ab;
  private static BundledEtcd root;

  @BeforeAll
  static void createTenants() {
    a = namespace.tenant("a").with(names("a", "a")).create();
    ab = namespace.tenant("a-b").with(names("a-b", "a-b")).create();
    a.awaitReady();
    ab.awaitReady();
    root = BundledEtcd.asRoot();
  }

  @ParameterizedTest
  @CsvSource({"a, a-b", "a-b, a"})
  @Order(1)
  void aCertificateOpensOnlyItsOwnKeys(String own, String other) {
    BundledEtcd store = BundledEtcd.asTenant(namespace.kubectl(), own);
    Command etcdctl = store.etcdctl();

    assertThat(store.contents("/" + own + "/")).containsKey("/" + own + "/namespaces/default");
    assertThat(etcdctl.attempt("get", "--prefix", "/" + other + "/").refusal())
        .contains("permission denied");
    assertThat(etcdctl.attempt("put", "/" + other + "/planted", "x").refusal())
        .contains("permission denied");
    assertThat(etcdctl.attempt("get", "kamaji/claims/schema/" + own).refusal())
        .contains("permission denied");
  }

  @Test
  @Order(2)
  void thePeerPortRefusesATenantAndAcceptsAPeer() {
    assertThat(BundledEtcd.asPeer().callPeerPort().output()).contains("kamaji-etcd-2");
    assertThat(BundledEtcd.asTenant(namespace.kubectl(), "a").callPeerPort().refusal())
        .containsPattern("alert (unknown ca|bad certificate)");
  }

  @ParameterizedTest
  @CsvSource({
    "root, free, dataStoreSchema",
    "a/inner, free, dataStoreSchema",
    "free, root, dataStoreUsername"
  })
  @Order(3)
  void aForbiddenNameIsRefusedAtAdmission(String schema, String user, String field) {
    Tenant intruder = namespace.tenant("intruder").asleep().with(names(schema, user));

    assertThat(intruder.attemptCreate().refusal()).contains(field);
  }

  @ParameterizedTest
  @CsvSource({"taken-schema, a, free", "taken-user, free, a"})
  @Order(3)
  void aTakenNameIsRefusedByTheStore(String name, String schema, String user) {
    Tenant intruder = namespace.tenant(name).asleep().with(names(schema, user)).create();

    assertThat(intruder.awaitFalse("DataStoreReady", "NameRefused")).contains("another tenant");
    intruder.delete();
  }

  @ParameterizedTest
  @CsvSource({
    "made-schema, a, free",
    "made-user, free, a",
    "made-both, a, a",
    "made-inner, a/inner, free",
    "made-root, free, root"
  })
  @Order(4)
  void aHandMadeSecretClaimsNothingThatIsNotFree(String name, String schema, String user) {
    makeDataStoreSecret(name, schema, user);
    Tenant intruder = namespace.tenant(name).asleep();
    Map<String, String> claims = root.contents("kamaji/claims/");
    Map<String, String> victim = root.contents("/a/namespaces/");

    intruder.create().awaitFalse("DataStoreReady", "NameRefused");
    assertThat(namespace.kubectl().names("secret", name + "-datastore-certificate")).isEmpty();
    intruder.delete();

    assertThat(root.contents("kamaji/claims/")).isEqualTo(claims);
    assertThat(root.users()).contains("root").doesNotContain("free");
    assertThat(BundledEtcd.asTenant(namespace.kubectl(), "a").contents("/a/namespaces/"))
        .isNotEmpty()
        .isEqualTo(victim);
  }

  @Test
  @Order(5)
  void aHandMadeSecretWithFreeNamesIsHonoured() {
    makeDataStoreSecret("restored", "chosen-schema", "chosen-user");

    Tenant restored = namespace.tenant("restored").asleep().create();
    restored.awaitTrue("DataStoreReady");

    assertThat(restored.field("/status/storage/setup/schema")).isEqualTo("chosen-schema");
    assertThat(root.etcdctl().run("user", "get", "chosen-user")).contains("chosen-schema");
    restored.delete();
  }

  @Test
  @Order(6)
  void deletingOneRemovesAllOfItAndNothingOfTheOther() {
    // A running API server renews leases, so only a sleeping tenant can be compared.
    namespace.kubectl().run("scale", "tcp/a-b", "--replicas=0");
    eventually("a-b is asleep").until(() -> ab.pods().isEmpty());
    Map<String, String> before = root.contents("/a-b/");
    assertThat(before).containsKey("/a-b/namespaces/default");
    assertThat(a.pods()).hasSize(1);

    // This waits for the pods too, so whatever they wrote while dying would be found below.
    a.delete();

    assertThat(root.contents("/a/")).isEmpty();
    assertThat(root.users()).contains("a-b").doesNotContain("a");
    assertThat(root.roles()).contains("a-b").doesNotContain("a");
    assertThat(root.contents("kamaji/claims/"))
        .containsKeys("kamaji/claims/schema/a-b", "kamaji/claims/user/a-b")
        .doesNotContainKeys("kamaji/claims/schema/a", "kamaji/claims/user/a");
    assertThat(BundledEtcd.asTenant(namespace.kubectl(), "a-b").contents("/a-b/"))
        .isEqualTo(before);
  }

  private static void makeDataStoreSecret(String tenant, String schema, String user) {
    namespace
        .kubectl()
        .create(
            new SecretBuilder()
                .withNewMetadata()
                .withName(tenant + "-datastore-config")
                .endMetadata()
                .withStringData(Map.of("DB_SCHEMA", schema, "DB_USER", user))
                .build())
        .output();
  }

  private static String names(String schema, String user) {
    return "dataStoreSchema: %s\ndataStoreUsername: %s".formatted(schema, user);
  }
}
