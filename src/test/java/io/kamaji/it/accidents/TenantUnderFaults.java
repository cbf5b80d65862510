package io.kamaji.it.accidents;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.ClusterBackup;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A tenant to which things happen. It plays the pods, and remembers what they acknowledged. */
final class TenantUnderFaults {
  static final String OPERATOR_FLAG = "--leader-elect=false";
  static final Map<String, Etcd> STORES =
      Map.of(Sandbox.DEFAULT_STORE, Etcd.shared(Etcd.CURRENT), "second", Etcd.shared(Etcd.OLD));

  private static final String MARKERS = "configmaps/default/marker-";

  enum Step {
    MOVE,
    RESTORE,
    ROTATE,
    UPGRADE,
    SLEEP_OR_WAKE,
    APPLY_OLDER_MANIFEST,
    RECREATE_TENANT,
    RECREATE_RESTORE,
    KILL_OPERATOR
  }

  private final Sandbox sandbox;
  private final BackupFixture backups;
  private final Random random;
  private final TestTenant tenant;
  private final String schema;
  private final Set<String> acknowledged = new TreeSet<>();
  private final List<JsonNode> manifests = new ArrayList<>();
  private final String backup;
  private final Set<String> backedUp;
  private JsonNode finishedRestore;
  private int writes;

  TenantUnderFaults(Sandbox sandbox, BackupFixture backups, Random random) {
    this.sandbox = sandbox;
    this.backups = backups;
    this.random = random;
    // The played pods answer no question about their workers.
    tenant =
        sandbox.create(
            Manifests.merged(
                Manifests.tenant(
                    TestHost.uniqueName("chained"), "{" + TenantApiServer.networkProfile() + "}"),
                "{metadata: {annotations: {%s: 'true'}}}".formatted(Annotations.SKIP_SKEW_CHECK)));
    tenant.awaitSettled();
    schema = tenant.schema();
    new TenantApiServer(tenant, STORES.get(Sandbox.DEFAULT_STORE)).close();
    runPods();
    assertThat(acknowledged).isNotEmpty();
    backup = Manifests.nameOf(backups.backUp(tenant.name()));
    backedUp = Set.copyOf(acknowledged);
    finishedRestore = restore();
  }

  void take(Step step) {
    manifests.add(Manifests.backupOf(tenant.get()));
    JsonNode older = manifests.get(random.nextInt(manifests.size()));
    JsonNode spec = tenant.get().path("spec");
    switch (step) {
      case MOVE ->
          tenant.patch(
              "{spec: {dataStore: %s}}"
                  .formatted(
                      spec.path("dataStore").asText().equals("second") ? "default" : "second"));
      case RESTORE -> finishedRestore = restore();
      case ROTATE ->
          tenant.rotate(random.nextBoolean() ? "datastore-certificate" : "api-server-certificate");
      case UPGRADE ->
          tenant.patch("{spec: {kubernetes: {version: v1.34.%d}}}".formatted(random.nextInt(4)));
      case SLEEP_OR_WAKE -> scale(1 - spec.at("/controlPlane/deployment/replicas").asInt());
      case APPLY_OLDER_MANIFEST -> {
        // Admission may refuse it, as it does a downgrade.
        JsonNode edit = Json.object().set("spec", older.path("spec"));
        if (sandbox.tenants.tryPatch(tenant.name(), edit).isSuccess()) {
          sandbox.tenants.patch(tenant.name(), edit);
        }
      }
      case RECREATE_TENANT -> recreate(older);
      case RECREATE_RESTORE -> {
        backups.restores.erase(Manifests.nameOf(finishedRestore));
        backups.restores.create(finishedRestore);
      }
      case KILL_OPERATOR -> sandbox.restartOperator(() -> {}, OPERATOR_FLAG);
    }
  }

  /** One moment in the life of the Deployment's pods: they find their data, and write. */
  void runPods() {
    if (!sandbox.deployments.exists(tenant.name())) {
      return;
    }
    JsonNode deployment = sandbox.deployments.get(tenant.name());
    storeOf(deployment)
        .ifPresent(
            etcd -> {
              assertThat(markersIn(etcd))
                  .as("the markers that the pods find")
                  .containsAll(acknowledged);
              String marker = MARKERS + ++writes;
              if (new StoredData(etcd, schema).tryWrite(marker, "data").status() == 0) {
                acknowledged.add(marker);
              }
            });
    sandbox.deployments.patch(
        tenant.name() + "/status",
        "{status: {observedGeneration: %s, replicas: %2$s, updatedReplicas: %2$s, readyReplicas: %2$s}}"
            .formatted(deployment.at("/metadata/generation"), deployment.at("/spec/replicas")));
  }

  /** The tenant must also be able to serve again, from the store that its spec names. */
  void wakeAndCheck(String history) {
    settle(history);
    scale(1);
    Etcd home = STORES.get(tenant.get().at("/spec/dataStore").asText());
    eventually(
        () ->
            assertThat(storeOf(sandbox.deployments.get(tenant.name()))).as(history).contains(home));
    assertThat(markersIn(home)).as(history).containsAll(acknowledged);
    scale(0);
  }

  /** A restore is a direct order to drop the writes that came after its backup. */
  private JsonNode restore() {
    settle("before a restore");
    String name =
        backups.order(
            backups.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, backup: %s}".formatted(tenant.name(), backup));
    if (random.nextInt(3) == 0) {
      sandbox.restartOperator(() -> {}, OPERATOR_FLAG);
    }
    assertThat(backups.finish(tenant.name(), name).path("phase").asText()).isEqualTo("Completed");
    acknowledged.retainAll(backedUp);
    scale(1);
    eventually(() -> assertThat(storeOf(sandbox.deployments.get(tenant.name()))).isPresent());
    return Manifests.backupOf(backups.restores.get(name));
  }

  /**
   * The management cluster is restored from a backup with the present Secrets and this manifest.
   */
  private void recreate(JsonNode manifest) {
    ClusterBackup saved = new ClusterBackup(manifest, ClusterBackup.of(tenant).secrets());
    ClusterBackup.lose(tenant);
    saved.restoreInto(sandbox);
    Eventually.patiently().until(() -> tenant.get().at("/status/conditions").isArray());
  }

  /** Sleep ends a move without a trial write, which the played pods could not answer. */
  private void settle(String history) {
    scale(0);
    eventually(
        () -> {
          runPods();
          JsonNode now = tenant.get();
          JsonNode ready = Manifests.condition(now, "Ready");
          followAdvice(now, ready);
          assertThat(ready.path("reason").asText())
              .as("%s: %s", history, ready)
              .isEqualTo("Sleeping");
          assertThat(now.at("/status/storage/dataStoreName")).isEqualTo(now.at("/spec/dataStore"));
          assertThat(tenant.hasSeenRollout()).isTrue();
        });
  }

  /** Does what the message asks of a user, as long as that is no order to destroy anything. */
  private void followAdvice(JsonNode now, JsonNode ready) {
    if (ready.path("reason").asText().equals("StaleCopy")
        && ready.path("observedGeneration").equals(now.at("/metadata/generation"))) {
      take(Step.MOVE);
    }
  }

  private void scale(int replicas) {
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: %d}}}}".formatted(replicas));
  }

  private Set<String> markersIn(Etcd etcd) {
    return etcd.keys("/" + schema + "/" + MARKERS).stream()
        .map(key -> key.substring(schema.length() + 2))
        .collect(Collectors.toSet());
  }

  private static Optional<Etcd> storeOf(JsonNode deployment) {
    return STORES.values().stream()
        .filter(etcd -> deployment.toString().contains("--etcd-servers=" + etcd.address.url()))
        .filter(unused -> deployment.at("/spec/replicas").asInt() > 0)
        .findFirst();
  }
}
