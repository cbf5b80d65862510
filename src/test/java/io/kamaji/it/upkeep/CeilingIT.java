package io.kamaji.it.upkeep;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One tenant meets the ceiling of an etcd whose quota is 40 MiB, and its neighbour does not. */
class CeilingIT {

  private static final String[] FLAGS = {"--leader-elect=false", "--usage-scan-interval=1s"};
  private static final String LARGE = "x".repeat(900_000);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator(FLAGS);

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  private final RestoreFixture restores = new RestoreFixture(sandbox, backupFixture);
  private final Etcd etcd =
      new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=" + (40 << 20));
  private final String store = TestHost.uniqueName("small");
  private MovingTenant greedy;
  private MovingTenant neighbour;

  @BeforeEach
  void addTwoTenants() {
    etcd.enableAuth();
    sandbox.addDataStore(store, etcd.spec().put("upkeep", true));
    greedy = tenant();
    Resources.DATASTORES.awaitHolding(
        store, "{status: {space: {quota: 41943040}, tenantCeiling: null}}");
    neighbour = tenant();
    Resources.DATASTORES.awaitHolding(store, "{status: {tenantCeiling: 10485760}}");
  }

  @AfterEach
  void stop() {
    Stream.of(greedy, neighbour).forEach(tenant -> sandbox.tenants.erase(tenant.name()));
    Resources.DATASTORES.erase(store);
    etcd.close();
  }

  @Test
  void aHeavyWriterIsFencedInTheStoreWhateverItsCreatorOrTheOperatorDoes() {
    greedy.tenant().patch("{spec: {controlPlane: {deployment: {replicas: 1}}}}");
    writeUntilFenced(() -> "same");

    assertThat(greedy.tenant().awaitWaiting("Fenced")).contains("10 MiB in five minutes", store);
    neighbour.write(etcd, "unharmed").text();
    assertThat(etcd.asUser(greedy.schema(), "get", "--keys-only", key("same")).text())
        .contains("same");

    // A new operator provisions every tenant again, and so does this edit.
    sandbox.restartOperator(() -> {}, FLAGS);
    greedy
        .tenant()
        .patch("{spec: {dataStoreQuota: {size: 1Ti}, controlPlane: {deployment: {replicas: 0}}}}");
    sandbox.tenants.awaitCondition(greedy.name(), "DataStoreReady", "Provisioned");
    assertThat(greedy.write(etcd, "more").refusal()).contains("permission denied");

    Resources.DATASTORES.patch(store, "{spec: {tenantCeiling: 0}}");
    eventually(() -> greedy.write(etcd, "more").text());
    Resources.DATASTORES.awaitHolding(store, "{status: {restrictions: null}}");
    assertThat(etcd.roles()).noneMatch(role -> role.startsWith("fenced/"));
  }

  @Test
  void aTenantThatGrowsPastTheCeilingIsFencedEvenWhilePausedAndFreedWhenItFits() {
    // No operator sees these writes, so only their size counts.
    sandbox.restartOperator(
        () -> {
          IntStream.range(0, 4).forEach(index -> put("old-" + index).text());
          Resources.DATASTORES.patch(store, "{spec: {tenantCeiling: 3Mi}}");
        },
        FLAGS);
    sandbox.tenants.awaitCondition(greedy.name(), "WithinQuota", "CeilingExceeded");
    eventually(() -> assertThat(restriction().path("reason").asText()).isEqualTo("Size"));
    greedy.write(etcd, "lease").text();

    greedy.tenant().patch(TestTenant.PAUSE);
    writeUntilFenced(() -> TestHost.uniqueName("new"));
    eventually(() -> assertThat(restriction().path("fenced").asBoolean()).isTrue());

    etcd.run("del", "--prefix", key("old-"));
    etcd.run("del", "--prefix", key("new"));
    eventually(() -> greedy.write(etcd, "afterwards").text());
  }

  @Test
  void aFenceThatNoStatusRemembersIsLifted() {
    writeUntilFenced(() -> "same");

    // As after a restore by a backup tool, which keeps annotations but no status.
    sandbox.restartOperator(
        () -> {
          sandbox.tenants.patch(greedy.name() + "/status", "{status: null}");
          Resources.DATASTORES.patch(store + "/status", "{status: null}");
        },
        FLAGS);

    eventually(() -> greedy.write(etcd, "afterwards").text());
  }

  @Test
  void neitherARestoreNorAMoveBringsInMoreThanTheCeiling() {
    Resources.DATASTORES.patch(store, "{spec: {tenantCeiling: 1Mi}}");
    Resources.DATASTORES.awaitHolding(store, "{status: {tenantCeiling: 1048576}}");
    String archive =
        restores.archiveWith(
            backupFixture.backUp(greedy.name()),
            "{}",
            List.of(RestoreFixture.key("a", 600_000), RestoreFixture.key("b", 600_000)));
    RestoreFixture.assertRefused(
        backupFixture.restore(greedy.name(), archive), "tenantCeiling of 1 MiB");

    MovingTenant large = restores.tenant();
    for (String name : List.of("a", "b")) {
      RestoreFixture.ETCD.as(Etcd.ROOT, LARGE, "put", "/" + large.schema() + "/" + name).text();
    }
    large.askFor(store);
    assertThat(large.tenant().awaitWaiting("MigrationWaiting")).contains("tenantCeiling of 1 MiB");
    large.write(RestoreFixture.ETCD, "meanwhile").text();
    sandbox.tenants.erase(large.name());
  }

  private void writeUntilFenced(Supplier<String> name) {
    eventually(() -> assertThat(put(name.get()).stderr()).contains("permission denied"));
  }

  private CommandResult put(String name) {
    return etcd.as(Certificates.client(Etcd.CA, greedy.schema()), LARGE, "put", key(name));
  }

  private String key(String name) {
    return "/" + greedy.schema() + "/" + name;
  }

  private JsonNode restriction() {
    return Resources.DATASTORES.get(store).at("/status/restrictions/0");
  }

  private MovingTenant tenant() {
    TestTenant tenant = restores.tenant("{dataStore: " + store + "}");
    MovingTenant made = new MovingTenant(tenant, tenant.schema());
    made.write(etcd, "kept").text();
    return made;
  }
}
