package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreBed.ETCD;
import static io.kamaji.it.backup.RestoreBed.MARKER;
import static io.kamaji.it.backup.RestoreBed.assertRefused;
import static io.kamaji.it.backup.RestoreBed.completed;
import static io.kamaji.it.backup.RestoreBed.entries;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.it.support.Machine;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.Neighbour;
import io.kamaji.it.support.tenant.TestTenant;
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
  static final Backups desk = new Backups(sandbox);

  @Order(3)
  @RegisterExtension
  static final Neighbour neighbour = new Neighbour(sandbox);

  private static final RestoreBed bed = new RestoreBed(sandbox, desk);

  @Test
  void itRunsOnceAndAnotherNameRunsAgain() {
    MovingTenant tenant = bed.tenant();
    String backup = bed.backUp(tenant.tenant());
    JsonNode order = order(tenant, backup);
    completed(run(order));
    tenant.write(ETCD, MARKER).text();

    JsonNode again = completed(run(order));

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertThat(again.path("message").asText()).contains("before", "new name");
    bed.restore(tenant.tenant(), backup);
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
    MovingTenant tenant = bed.tenant();
    String name = tenant.tenant().name();
    JsonNode order = order(tenant, bed.backUp(tenant.tenant()));
    completed(run(order));
    tenant.write(ETCD, MARKER).text();
    String before = entries(ETCD, tenant.schema());
    List<JsonNode> secrets = tenant.tenant().secrets();
    desk.restores.erase(Manifests.nameOf(order));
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
    MovingTenant bare = bed.tenant();
    MovingTenant annotated = bed.tenant();
    MovingTenant started = bed.tenant();
    started.write(ETCD, "namespaces/kube-system").text();
    List<MovingTenant> tenants = List.of(bare, annotated, started);
    List<JsonNode> orders =
        tenants.stream().map(tenant -> order(tenant, bed.backUp(tenant.tenant()))).toList();
    tenants.forEach(tenant -> tenant.write(ETCD, MARKER).text());
    sandbox.restartOperator(
        () ->
            orders.forEach(
                order ->
                    desk.restores.patch(
                        Manifests.nameOf(desk.restores.create(order)) + "/status",
                        "{status: {phase: Completed, pki: Kept}}")));
    bed.restore(new TestTenant(sandbox, "later"), bed.backUp(neighbour.tenant()));

    // A manifest has no annotations, and a backup of one namespace has none of the operator's.
    desk.restores.erase(Manifests.nameOf(orders.get(0)));
    bare.tenant().patch("{metadata: {annotations: {kamaji.clastix.io/restored-by: null}}}");
    JsonNode first = run(orders.get(0));
    desk.restores.erase(Manifests.nameOf(orders.get(1)));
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
    MovingTenant tenant = bed.tenant();
    byte[] archive = desk.s3.read(sandbox.namespace, Backups.archive(desk.backUp(name(tenant))));
    JsonNode order = order(tenant, "location: s3, archive: elsewhere/late");
    assertRefused(run(order), "NoSuchKey");
    tenant.write(ETCD, MARKER).text();
    desk.s3.write(sandbox.namespace, "elsewhere/late", archive);

    JsonNode again = run(order);

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertRefused(again, "before", "new name");
  }

  @Test
  void theDataRemembersOneThatFailedEvenThroughALaterRestore() {
    MovingTenant tenant = bed.tenant();
    tenant.write(ETCD, "namespaces/kube-system").text();
    JsonNode backup = desk.backUp(name(tenant));
    JsonNode order = order(tenant, "location: s3, archive: elsewhere/later");
    assertRefused(run(order), "NoSuchKey");
    bed.restore(tenant.tenant(), "backup: " + Manifests.nameOf(backup));
    tenant.write(ETCD, MARKER).text();
    desk.s3.write(
        sandbox.namespace,
        "elsewhere/later",
        desk.s3.read(sandbox.namespace, Backups.archive(backup)));
    eventually(() -> assertThat(ETCD.keys("/" + tenant.schema() + "/kamaji/")).hasSize(2));
    loseRecords(tenant);

    JsonNode again = run(order);

    assertThat(tenant.keysIn(ETCD)).contains(MARKER);
    assertRefused(again, "before", "new name");
  }

  @Test
  void oneThatIsReplacedAfterItsLastKeyDoesNotClaimToBeComplete() {
    MovingTenant tenant = bed.tenant();
    JsonNode order = order(tenant, bed.backUp(tenant.tenant()));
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
    MovingTenant tenant = bed.tenant();
    JsonNode order = order(tenant, bed.backUp(tenant.tenant()));
    tenant.write(ETCD, MARKER).text();

    JsonNode status =
        run(Manifests.merged(order, "{metadata: {labels: {velero.io/restore-name: night}}}"));

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertRefused(status, "Velero", "new name");
  }

  @Test
  void itRunsAgainOnceItsClusterHasBeenDeleted() {
    MovingTenant tenant = bed.tenant();
    JsonNode order = order(tenant, bed.backUp(tenant.tenant()));
    completed(run(order));
    bed.destroy(tenant.tenant());

    completed(run(order));

    assertThat(new MovingTenant(tenant.tenant(), tenant.tenant().schema()).keysIn(ETCD))
        .containsExactly("kept");
  }

  private static JsonNode order(MovingTenant tenant, String source) {
    return Backups.manifest(
        "TenantRestore",
        Machine.uniqueName("once"),
        "{tenant: %s, overwrite: true, %s}".formatted(name(tenant), source));
  }

  /** Creates it in place of any that has its name, and gives its last status. */
  private static JsonNode run(JsonNode order) {
    desk.restores.erase(Manifests.nameOf(order));
    return desk.finish(
        order.at("/spec/tenant").asText(), Manifests.nameOf(desk.restores.create(order)));
  }

  private static void loseRecords(MovingTenant tenant) {
    desk.restores.eraseAll();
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
