package io.kamaji.it.upkeep;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A store is drained between real etcds. The test plays each tenant's Deployment controller. */
class DrainIT {

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  private final Etcd old =
      new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=6000000");
  private final Etcd target = Etcd.shared(Etcd.CURRENT);
  private final String source = TestHost.uniqueName("old");
  private final List<MovingTenant> tenants = new ArrayList<>();

  @BeforeEach
  void addSource() {
    old.enableAuth();
    SANDBOX.addDataStore(source, old.spec());
  }

  @AfterEach
  void stop() {
    tenants.forEach(tenant -> SANDBOX.tenants.erase(tenant.name()));
    Resources.DATASTORES.erase(source);
    old.close();
  }

  @Test
  void tenantsMoveAFewAtATimeKeepTheirSpecAndLoseTheirCopiesOnlyAtTheStatedTime() {
    Stream.of("a", "b", "c").forEach(this::addTenant);
    drain("{}");

    awaitProgress(
        "{moved: 0, remaining: 3, moving: [%1$s/%2$s, %1$s/%3$s]}"
            .formatted(SANDBOX.namespace, tenants.get(0).name(), tenants.get(1).name()));
    assertThat(
            SANDBOX
                .tenants
                .tryCreate(Manifests.tenant("late", "{dataStore: " + source + "}"))
                .refusal())
        .contains("is being drained");
    tenants.forEach(tenant -> tenant.finishMove(Sandbox.DEFAULT_STORE));
    awaitDrained("Drained");
    awaitProgress("{moved: 3, remaining: 0, copies: 3}");

    for (MovingTenant tenant : tenants) {
      assertThat(tenant.tenant().get().at("/spec/dataStore").asText()).isEqualTo(source);
      assertThat(
              SANDBOX
                  .tenants
                  .awaitCondition(tenant.name(), "DataStoreAsSpecified", "Drained")
                  .path("message")
                  .asText())
          .contains("Set spec.dataStore to default");
      assertThat(tenant.keysIn(old)).containsExactly("kept");
    }

    drain("{removeCopiesAfter: 1s}");
    awaitProgress("{copies: 0}");
    assertThat(old.keys("/")).isEmpty();
    assertThat(old.users()).containsExactly("root");
    tenants.forEach(tenant -> assertThat(tenant.keysIn(target)).containsExactly("kept"));
  }

  @Test
  void aSpecThatNamesTheDrainedStoreStartsNoMoveBackEvenWithoutStatusOrThatStore() {
    MovingTenant tenant = addTenant("a");
    drain("{removeCopiesAfter: '0'}");
    tenant.finishMove(Sandbox.DEFAULT_STORE);
    awaitProgress("{moved: 1, copies: 0}");
    drain("null");
    Resources.DATASTORES.awaitHolding(source, "{status: {drain: null}}");

    // As after a restore by a backup tool, which keeps annotations but no status.
    SANDBOX.restartOperator(
        () -> SANDBOX.tenants.patch(tenant.name() + "/status", "{status: null}"),
        "--leader-elect=false");
    tenant.awaitStorage("{dataStoreName: default, migration: null}");
    Resources.DATASTORES.delete(source);
    Resources.DATASTORES.awaitGone(source);
    tenant.tenant().patch("{spec: {kubernetes: {version: v1.34.3}}}");
    SANDBOX.tenants.awaitCondition(tenant.name(), "DataStoreReady", "Provisioned");

    tenant.askFor(Sandbox.DEFAULT_STORE);
    eventually(
        () ->
            assertThat(tenant.tenant().get().toString())
                .doesNotContain("DataStoreAsSpecified", StoreAnnotations.DRAINED));
    tenant.awaitStorage("{dataStoreName: default, migration: null}");
  }

  @Test
  void theFirstFailureStopsTheDrainAndEndingItCallsTheTenantBack() {
    MovingTenant first = addTenant("a");
    MovingTenant second = addTenant("b");
    drain("{concurrency: 1}");
    first.awaitPhase("Stopping");
    target.run("del", "/" + first.schema() + "/kept");
    first.letPodsStop();

    assertThat(awaitDrained("DrainFailed")).contains(first.name(), "the target has changed");
    drain("{concurrency: 5}");
    awaitDrained("DrainFailed");
    assertThat(second.tenant().get().at("/metadata/annotations").has(StoreAnnotations.DRAINED))
        .isFalse();

    drain("null");
    first.awaitStorage("{dataStoreName: %s, migration: {phase: Abandoned}}".formatted(source));
    eventually(() -> first.write(old, "afterwards").text());
  }

  @Test
  void aStoreThatLiveDataHasFilledIsDrainedAndTakesWritesAgain() {
    MovingTenant tenant = addTenant("a");
    eventually(
        () -> {
          String key = "/" + tenant.schema() + "/" + TestHost.uniqueName("large");
          assertThat(old.as(Etcd.ROOT, "x".repeat(500_000), "put", key).stderr())
              .contains("space exceeded");
        });
    List<String> keys = tenant.keysIn(old);
    Resources.DATASTORES.awaitCondition(source, DataStoreStatus.HAS_ROOM, "NearlyFull");

    drain("{removeCopiesAfter: '0'}");
    tenant.finishMove(Sandbox.DEFAULT_STORE);
    eventually(() -> assertThat(old.keys("/")).isEmpty());
    Resources.DATASTORES.patch(source, "{spec: {upkeep: true}}");

    awaitProgress("{moved: 1, copies: 0}");
    old.run("put", "afterwards", "data");
    assertThat(tenant.keysIn(target)).isEqualTo(keys);
  }

  @Test
  void aTargetWithoutRoomGetsNoTenant() {
    try (Etcd full = new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=4000000")) {
      full.enableAuth();
      full.fill();
      SANDBOX.addDataStore("tight", full.spec());
      Resources.DATASTORES.awaitHolding("tight", "{status: {space: {quota: 4000000}}}");
      MovingTenant tenant = addTenant("a");

      drain("{targets: [tight]}");

      assertThat(awaitDrained("DrainBlocked")).contains(tenant.name(), "tight has an alarm");
      tenant.write(old, "meanwhile").text();
      Resources.DATASTORES.erase("tight");
    }
  }

  @Test
  void aCopyThatIsTheLastOfItsClusterOutlivesTheDrainAndGoesOnlyOnRequest() {
    MovingTenant tenant = addTenant("a");
    new StoredData(old, tenant.schema()).start("original");
    SANDBOX.restartOperator(() -> {}, "--leader-elect=false");
    eventually(
        () ->
            assertThat(new StoredData(old, tenant.schema()).claim().at("/data/clusterId").asText())
                .isNotEmpty());
    tenant.moveTo(Sandbox.DEFAULT_STORE);
    StoredData live = new StoredData(target, tenant.schema());
    SANDBOX.restartOperator(live::deleteKeys, "--leader-elect=false");
    tenant.tenant().awaitWaiting("DataMissing");

    drain("{removeCopiesAfter: '0'}");
    awaitDrained("Drained");
    tenant.annotate(Annotations.START_EMPTY, "true");
    SANDBOX.tenants.awaitCondition(tenant.name(), "DataStoreReady", "Provisioned");
    // Its provisioning queues behind any removal in the old store.
    Resources.DATASTORES.patch(source, "{spec: {drain: null}}");
    addTenant("marker");
    assertThat(new StoredData(old, tenant.schema()).marker()).isEqualTo("original");

    tenant.annotate(StoreAnnotations.REMOVE_COPIES, source);
    tenant.awaitStorage("{otherDataStores: null}");
    assertThat(tenant.keysIn(old)).isEmpty();
  }

  private MovingTenant addTenant(String prefix) {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                TestHost.uniqueName(prefix),
                "{dataStore: %s, controlPlane: {deployment: {replicas: 0}}}".formatted(source)));
    SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Sleeping");
    MovingTenant made = new MovingTenant(tenant, tenant.schema());
    made.write(old, "kept").text();
    tenants.add(made);
    return made;
  }

  private void drain(String yaml) {
    Resources.DATASTORES.patch(source, "{spec: {drain: " + yaml + "}}");
  }

  private void awaitProgress(String yaml) {
    Resources.DATASTORES.awaitHolding(source, "{status: {drain: " + yaml + "}}");
  }

  private String awaitDrained(String reason) {
    return Resources.DATASTORES
        .awaitCondition(source, DataStoreStatus.DRAINED, reason)
        .path("message")
        .asText();
  }
}
