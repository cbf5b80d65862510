package io.kamaji.it.accidents;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Operations that meet on one tenant. The tests play its Deployment's controller. */
class OperationsIT {
  private static final String TARGET = "target";
  private static final String UPGRADE = "{spec: {kubernetes: {version: v1.34.3}}}";
  private static final String MISTYPED = "{spec: {kubernetes: {version: v1.33.99}}}";

  @RegisterExtension
  @Order(1)
  static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  @RegisterExtension
  @Order(2)
  static final BackupFixture BACKUPS = new BackupFixture(SANDBOX);

  private static final Etcd SOURCE = Etcd.shared(Etcd.CURRENT);
  private static final Etcd DESTINATION = Etcd.shared(Etcd.OLD);

  private static MovingTenant neighbour;
  private static JsonNode neighboursPods;

  @BeforeAll
  static void addTargetAndNeighbour() {
    SANDBOX.addDataStore(TARGET, DESTINATION.spec());
    neighbour = MovingTenant.create(SANDBOX, 0);
    neighboursPods = SANDBOX.deployments.get(neighbour.tenant().name()).path("spec");
  }

  @AfterEach
  void theNeighbourIsUnchanged() {
    assertThat(neighbour.keysIn(SOURCE)).contains("kept");
    assertThat(SANDBOX.deployments.get(neighbour.tenant().name()).path("spec"))
        .isEqualTo(neighboursPods);
  }

  @Test
  void anUpgradeThatOldWorkersHoldOutlastsARestoreAMoveAndSleep() {
    MovingTenant moving = serving();
    TestTenant tenant = moving.tenant();
    try (TenantApiServer api = new TenantApiServer(tenant, SOURCE)) {
      new Resources(api.http, "/api/v1/nodes")
          .create(
              Manifests.yaml(
                  "{metadata: {name: old}, status: {nodeInfo: {kubeletVersion: v1.30.9}}}"));
      tenant.patch(UPGRADE);
      assertThat(tenant.awaitWaiting("WorkersTooOld")).contains("old (v1.30.9)");
    }
    String backup = Manifests.nameOf(BACKUPS.backUp(tenant.name()));

    String restore = orderRestore(tenant, backup);
    letPodsStop(tenant);
    BACKUPS.restores.awaitHolding(restore, "{status: {phase: Starting}}");
    moving.awaitPodsOn(SOURCE);
    assertThat(imageOf(tenant)).endsWith(":v1.33.4");
    BACKUPS.restores.delete(restore);
    tenant.finishRollout();

    moving.askFor(TARGET);
    letPodsStop(tenant);
    moving.awaitPodsOn(DESTINATION);
    assertThat(imageOf(tenant)).endsWith(":v1.33.4");

    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    moving.awaitPhase("Completed");
    assertThat(tenant.awaitWaiting("WorkersTooOld")).contains("v1.30");
    assertThat(imageOf(tenant)).endsWith(":v1.33.4");
    assertThat(moving.keysIn(DESTINATION)).contains("kept", "minions/old");
  }

  @Test
  void aTenantThatFallsAsleepIsJudgedByTheWorkersThatItHadThen() {
    TestTenant tenant = serving().tenant();
    try (TenantApiServer api = new TenantApiServer(tenant, SOURCE)) {
      new Resources(api.http, "/api/v1/nodes")
          .create(
              Manifests.yaml(
                  "{metadata: {name: old}, status: {nodeInfo: {kubeletVersion: v1.30.9}}}"));
      tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
      tenant.awaitWaiting("Sleeping");
    }

    tenant.patch(UPGRADE);

    tenant.awaitWaiting("WorkersTooOld");
    assertThat(imageOf(tenant)).endsWith(":v1.33.4");
  }

  @Test
  void aTenantThatServesButDoesNotAnswerIsNotUpgradedUnchecked() {
    TestTenant tenant = serving().tenant();

    tenant.patch(UPGRADE);

    assertThat(tenant.awaitWaiting("WorkersUnknown")).contains(Annotations.SKIP_SKEW_CHECK);
    assertThat(imageOf(tenant)).endsWith(":v1.33.4");
  }

  @Test
  void aMoveWaitsForAStuckRolloutAndGoesOnOnceTheEditIsTakenBack() {
    MovingTenant moving = serving();
    TestTenant tenant = moving.tenant();

    tenant.patch("{spec: {dataStore: target, kubernetes: {version: v1.33.99}}}");
    stickRollout(tenant, ":v1.33.99");

    assertThat(tenant.awaitWaiting("MigrationWaiting")).contains("take the edit back");
    SANDBOX.awaitEarlierPasses();
    assertThat(replicasOf(tenant)).isOne();
    moving.write(SOURCE, "meanwhile").text();

    tenant.patch("{spec: {kubernetes: {version: v1.33.4}}}");
    eventually(() -> assertThat(imageOf(tenant)).endsWith(":v1.33.4"));
    tenant.finishRollout();
    letPodsStop(tenant);
    moving.awaitPodsOn(DESTINATION);
    assertThat(moving.keysIn(DESTINATION)).contains("kept", "meanwhile");
  }

  @Test
  void aRestoreWaitsForAStuckRollout() {
    MovingTenant moving = serving();
    TestTenant tenant = moving.tenant();
    new TenantApiServer(tenant, SOURCE).close();
    String backup = Manifests.nameOf(BACKUPS.backUp(tenant.name()));
    tenant.patch(MISTYPED);
    stickRollout(tenant, ":v1.33.99");
    tenant.awaitWaiting("RollingOut");

    String restore = orderRestore(tenant, backup);

    eventually(
        () ->
            assertThat(BACKUPS.restores.get(restore).at("/status/message").asText())
                .contains("take the edit back"));
    assertThat(replicasOf(tenant)).isOne();
    assertThat(moving.keysIn(SOURCE)).contains("kept");
  }

  @Test
  void aVersionAndARotationThatAreOrderedDuringAMoveWaitForItsEnd() {
    MovingTenant moving = serving();
    TestTenant tenant = moving.tenant();
    moving.askFor(TARGET);
    moving.awaitPhase("Stopping");
    SecretData ca = tenant.secret("ca");

    Http.Answer answer = SANDBOX.tenants.tryPatch(tenant.name(), Manifests.yaml(MISTYPED));
    tenant.patch(MISTYPED);
    moving.annotate(Annotations.ROTATE_CA, "start");
    letPodsStop(tenant);
    moving.awaitPodsOn(DESTINATION);

    assertThat(answer.warnings()).anyMatch(text -> text.contains("migration to end"));
    assertThat(imageOf(tenant)).endsWith(":v1.33.4");
    SANDBOX.tenants.awaitCondition(tenant.name(), "CARotated", "Waiting");
    assertThat(tenant.secret("ca")).isEqualTo(ca);

    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    moving.awaitPhase("Completed");
    eventually(() -> assertThat(imageOf(tenant)).endsWith(":v1.33.99"));
    eventually(() -> assertThat(tenant.secret("ca")).isNotEqualTo(ca));
  }

  /** A tenant with a marker, whose Deployment says that one pod has started and is ready. */
  private static MovingTenant serving() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(
                Manifests.tenant(
                    TestHost.uniqueName("serving"), "{" + TenantApiServer.networkProfile() + "}"),
                "{metadata: {annotations: {%s: v1.33.4}}}"
                    .formatted(Annotations.HIGHEST_STARTED_VERSION)));
    tenant.awaitSettled();
    tenant.finishRollout();
    eventually(() -> assertThat(tenant.hasSeenRollout()).isTrue());
    MovingTenant made = new MovingTenant(tenant, tenant.schema());
    made.write(SOURCE, "kept").text();
    return made;
  }

  private static void letPodsStop(TestTenant tenant) {
    SANDBOX.deployments.awaitHolding(tenant.name(), "{spec: {replicas: 0}}");
    tenant.finishRollout();
  }

  /** The old pod serves, and the new one never becomes ready. */
  private static void stickRollout(TestTenant tenant, String tag) {
    eventually(() -> assertThat(imageOf(tenant)).endsWith(tag));
    SANDBOX.deployments.patch(
        tenant.name() + "/status",
        "{status: {observedGeneration: %s, replicas: 2, updatedReplicas: 1, readyReplicas: 1}}"
            .formatted(SANDBOX.deployments.get(tenant.name()).at("/metadata/generation")));
  }

  private static String orderRestore(TestTenant tenant, String backup) {
    return BACKUPS.order(
        BACKUPS.restores,
        "TenantRestore",
        "{tenant: %s, overwrite: true, backup: %s}".formatted(tenant.name(), backup));
  }

  private static String imageOf(TestTenant tenant) {
    return SANDBOX
        .deployments
        .get(tenant.name())
        .at("/spec/template/spec/containers/0/image")
        .asText();
  }

  private static int replicasOf(TestTenant tenant) {
    return SANDBOX.deployments.get(tenant.name()).at("/spec/replicas").asInt();
  }
}
