package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreFixture.ETCD;
import static io.kamaji.it.backup.RestoreFixture.MARKER;
import static io.kamaji.it.backup.RestoreFixture.assertRefused;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static io.kamaji.it.backup.RestoreFixture.entries;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.it.support.tenant.UnrelatedTenant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A finished restore that GitOps or a backup of the management cluster creates again. */
class RestoreOnceIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final UnrelatedTenant neighbour = new UnrelatedTenant(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  @Test
  void itRunsOnceAndAnotherNameRunsAgain() {
    MovingTenant tenant = restoreFixture.tenant();
    String backup = restoreFixture.backUp(tenant.tenant());
    JsonNode order = order(tenant, backup);
    completed(run(order));
    tenant.write(ETCD, MARKER).text();

    JsonNode again = completed(run(order));

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertThat(again.path("message").asText()).contains("before", "new name");
    restoreFixture.restore(tenant.tenant(), backup);
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept");
    // The later restore has not wiped out the memory of the first.
    tenant.write(ETCD, MARKER).text();
    loseRecords(tenant);
    completed(run(order));
    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tenant first", "restore first", "restore before the Secrets"})
  void theDataRemembersItWhenTheManagementClusterDoesNot(String arrival) {
    MovingTenant tenant = restoreFixture.tenant();
    String name = tenant.tenant().name();
    JsonNode order = order(tenant, restoreFixture.backUp(tenant.tenant()));
    completed(run(order));
    tenant.write(ETCD, MARKER).text();
    String before = entries(ETCD, tenant.schema());
    List<JsonNode> secrets = tenant.tenant().secrets();
    backupFixture.restores.erase(Manifests.nameOf(order));
    tenant.tenant().patch(TestTenant.PAUSE);
    sandbox.awaitEarlierPasses();
    sandbox.tenants.erase(name);
    sandbox.deployments.erase(name);
    secrets.forEach(secret -> sandbox.secrets.erase(Manifests.nameOf(secret)));
    tenant.tenant().collectGarbage();
    eraseOperatorsRecords();
    Runnable secretsArrive =
        () -> secrets.forEach(secret -> sandbox.secrets.create(Manifests.backupOf(secret)));
    Runnable tenantArrives =
        () -> sandbox.create(Manifests.tenant(name, "{controlPlane: {deployment: {replicas: 0}}}"));
    Runnable restoreArrives = () -> completed(run(order));

    (switch (arrival) {
          case "tenant first" -> List.of(secretsArrive, tenantArrives, restoreArrives);
          case "restore first" -> List.of(secretsArrive, restoreArrives, tenantArrives);
          default -> List.of(restoreArrives, secretsArrive, tenantArrives);
        })
        .forEach(Runnable::run);

    sandbox.tenants.awaitCondition(name, "Ready", "Sleeping");
    assertThat(tenant.tenant().schema()).isEqualTo(tenant.schema());
    assertThat(entries(ETCD, tenant.schema())).isEqualTo(before);
  }

  @Test
  void oneThatAnEarlierReleaseFinishedDoesNotRunAgain() {
    MovingTenant bare = restoreFixture.tenant();
    MovingTenant annotated = restoreFixture.tenant();
    MovingTenant started = restoreFixture.tenant();
    started.write(ETCD, "namespaces/kube-system").text();
    List<MovingTenant> tenants = List.of(bare, annotated, started);
    List<JsonNode> orders =
        tenants.stream()
            .map(tenant -> order(tenant, restoreFixture.backUp(tenant.tenant())))
            .toList();
    tenants.forEach(tenant -> tenant.write(ETCD, MARKER).text());
    sandbox.restartOperator(
        () ->
            orders.forEach(
                order ->
                    backupFixture.restores.patch(
                        Manifests.nameOf(backupFixture.restores.create(order)) + "/status",
                        "{status: {phase: Completed, pki: Kept}}")));
    restoreFixture.restore(
        new TestTenant(sandbox, "later"), restoreFixture.backUp(neighbour.tenant()));

    // A manifest has no annotations, and a backup of one namespace has none of the operator's.
    backupFixture.restores.erase(Manifests.nameOf(orders.get(0)));
    bare.tenant().patch("{metadata: {annotations: {kamaji.clastix.io/restored-by: null}}}");
    JsonNode first = run(orders.get(0));
    backupFixture.restores.erase(Manifests.nameOf(orders.get(1)));
    eraseOperatorsRecords();
    JsonNode second = run(orders.get(1));

    eventually(() -> assertThat(ETCD.keys("/" + started.schema() + "/kamaji/")).hasSize(1));
    loseRecords(started);
    completed(run(orders.get(2)));

    tenants.forEach(tenant -> assertThat(tenant.keysIn(ETCD)).contains(MARKER, "kept"));
    Stream.of(first, second).forEach(status -> assertRefused(status, "before", "new name"));
  }

  @Test
  void oneThatFailedDoesNotRunWhenItsObstacleHasGone() {
    MovingTenant tenant = restoreFixture.tenant();
    byte[] archive =
        backupFixture.s3.read(
            sandbox.namespace, BackupFixture.archive(backupFixture.backUp(name(tenant))));
    JsonNode order = order(tenant, "location: s3, archive: elsewhere/late");
    assertRefused(run(order), "NoSuchKey");
    tenant.write(ETCD, MARKER).text();
    backupFixture.s3.write(sandbox.namespace, "elsewhere/late", archive);

    JsonNode again = run(order);

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertRefused(again, "before", "new name");
  }

  @Test
  void theDataRemembersOneThatFailedEvenThroughALaterRestore() {
    MovingTenant tenant = restoreFixture.tenant();
    tenant.write(ETCD, "namespaces/kube-system").text();
    JsonNode backup = backupFixture.backUp(name(tenant));
    JsonNode order = order(tenant, "location: s3, archive: elsewhere/later");
    assertRefused(run(order), "NoSuchKey");
    restoreFixture.restore(tenant.tenant(), "backup: " + Manifests.nameOf(backup));
    tenant.write(ETCD, MARKER).text();
    backupFixture.s3.write(
        sandbox.namespace,
        "elsewhere/later",
        backupFixture.s3.read(sandbox.namespace, BackupFixture.archive(backup)));
    eventually(() -> assertThat(ETCD.keys("/" + tenant.schema() + "/kamaji/")).hasSize(2));
    loseRecords(tenant);

    JsonNode again = run(order);

    assertThat(tenant.keysIn(ETCD)).contains(MARKER);
    assertRefused(again, "before", "new name");
  }

  @Test
  void oneThatIsReplacedAfterItsLastKeyDoesNotClaimToBeComplete() {
    MovingTenant tenant = restoreFixture.tenant();
    JsonNode order = order(tenant, restoreFixture.backUp(tenant.tenant()));
    completed(run(order));
    tenant.write(ETCD, MARKER).text();
    // As it is left by a run that was deleted between writing the data and writing the CAs.
    tenant.annotate(Annotations.RESTORING, Manifests.nameOf(order) + "/" + UUID.randomUUID());
    tenant.tenant().awaitWaiting("Restoring");

    JsonNode again = run(order);

    assertThat(again.path("phase").asText()).isEqualTo("Failed");
    assertThat(again.path("message").asText()).contains("still stopped", "new name");
    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @Test
  void oneThatVeleroPutsBackDoesNotRun() {
    MovingTenant tenant = restoreFixture.tenant();
    JsonNode order = order(tenant, restoreFixture.backUp(tenant.tenant()));
    tenant.write(ETCD, MARKER).text();

    JsonNode status =
        run(Manifests.merged(order, "{metadata: {labels: {velero.io/restore-name: night}}}"));

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertRefused(status, "Velero", "new name");
  }

  @Test
  void itRunsAgainOnceItsClusterHasBeenDeleted() {
    MovingTenant tenant = restoreFixture.tenant();
    JsonNode order = order(tenant, restoreFixture.backUp(tenant.tenant()));
    completed(run(order));
    restoreFixture.destroy(tenant.tenant());

    completed(run(order));

    assertThat(new MovingTenant(tenant.tenant(), tenant.tenant().schema()).keysIn(ETCD))
        .containsExactly("kept");
  }

  private static JsonNode order(MovingTenant tenant, String source) {
    return BackupFixture.manifest(
        "TenantRestore",
        TestHost.uniqueName("once"),
        "{tenant: %s, overwrite: true, %s}".formatted(name(tenant), source));
  }

  /** Creates it in place of any that has its name, and gives its last status. */
  private static JsonNode run(JsonNode order) {
    backupFixture.restores.erase(Manifests.nameOf(order));
    return backupFixture.finish(
        order.at("/spec/tenant").asText(), Manifests.nameOf(backupFixture.restores.create(order)));
  }

  private static void loseRecords(MovingTenant tenant) {
    backupFixture.restores.eraseAll();
    tenant.tenant().patch("{metadata: {annotations: {kamaji.clastix.io/restored-by: null}}}");
    eraseOperatorsRecords();
  }

  private static void eraseOperatorsRecords() {
    sandbox.configMaps.deleteLabelled(Labels.COMPONENT + "=finished-restore");
  }

  private static String name(MovingTenant tenant) {
    return tenant.tenant().name();
  }
}
