package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.it.support.tenant.ClusterBackup;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.value.Login;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a move leaves behind is never served unasked, and a move empties nothing else. */
class StaleCopyIT {
  private static final Etcd A = Etcd.shared(Etcd.CURRENT);
  private static final Etcd B = Etcd.shared(Etcd.OLD);

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  private static StoredData neighbour;
  private static String neighboursEntries;

  @BeforeAll
  static void addSecondStore() {
    SANDBOX.addDataStore("b", List.of(B.address));
    Resources.DATASTORES.awaitCondition("b", DataStoreStatus.REACHABLE, "Reachable");
    neighbour = new StoredData(A, SANDBOX.settledTenant("neighbour").schema()).start("theirs");
    neighboursEntries = neighbour.entries();
  }

  @AfterEach
  void theNeighbourIsUnchanged() {
    assertThat(neighbour.entries()).isEqualTo(neighboursEntries);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anOlderManifestWaitsAndThenFindsTheLiveData(int claimFormat) {
    Moved moved = Moved.andLost();
    if (claimFormat == 1) {
      moved.stale().rewriteClaimAsFormat1();
      moved.live().rewriteClaimAsFormat1();
    }

    TestTenant old = moved.before().restoreInto(SANDBOX);
    assertThat(old.awaitWaiting("StaleCopy")).contains("spec.dataStore", "serve-copy");
    assertThat(SANDBOX.deployments.exists(old.name())).isFalse();
    moved.stale().tryWrite(StoredData.MARKER, "forked").refusal();

    old.patch("{spec: {dataStore: b}}");
    SANDBOX.tenants.awaitCondition(old.name(), "Ready", "Sleeping");
    assertThat(old.get().at("/status/storage/dataStoreName").asText()).isEqualTo("b");
    assertThat(moved.live().marker()).isEqualTo("after the move");
  }

  @Test
  void aCopyThatIsServedOnRequestReplacesTheLiveDataOnlyOnASecondOne() {
    Moved moved = Moved.andLost();
    TestTenant old = moved.before().restoreInto(SANDBOX);
    MovingTenant moving = new MovingTenant(old, moved.live().schema());
    moving.annotate("kamaji.clastix.io/serve-copy", old.uid());
    SANDBOX.tenants.awaitCondition(old.name(), "Ready", "Sleeping");
    moved.stale().write(StoredData.MARKER, "forked");

    moving.annotate(Annotations.CLEANUP_PRIOR_MIGRATION, "true");
    moving.askFor("b");
    eventually(
        () ->
            assertThat(old.awaitWaiting("MigrationWaiting"))
                .contains("not marked as a copy", Annotations.CLEANUP_PRIOR_MIGRATION + "=b"));
    assertThat(moved.live().marker()).isEqualTo("after the move");

    moving.annotate(Annotations.CLEANUP_PRIOR_MIGRATION, "b");
    moving.finishMove("b");
    assertThat(moved.live().marker()).isEqualTo("forked");
  }

  @Test
  void copiesOfFormat1AreMarkedWhenTheOperatorStarts() {
    MovingTenant moving = MovingTenant.create(SANDBOX, 0);
    StoredData stale = new StoredData(A, moving.schema()).start("before the move");
    StoredData live = new StoredData(B, moving.schema());
    moving.moveTo("b");

    SANDBOX.restartOperator(
        () -> List.of(stale, live).forEach(StoredData::rewriteClaimAsFormat1),
        "--leader-elect=false");

    eventually(() -> assertThat(stale.claim().at("/data/role").asText()).isEqualTo("Copy"));
    assertThat(live.claim().at("/data/role").asText()).isEqualTo("Live");
    live.write(StoredData.MARKER, "after the move");
    moving.moveTo(Sandbox.DEFAULT_STORE);
    assertThat(stale.marker()).isEqualTo("after the move");
  }

  @Test
  void aClaimOfANewerFormatIsNeverActedOn() {
    MovingTenant moving = MovingTenant.create(SANDBOX, 0);
    StoredData data = new StoredData(A, moving.schema()).start("kept");
    SANDBOX.restartOperator(() -> data.editClaim("{format: 3}"), "--leader-elect=false");
    String claim = data.claim().toString();
    assertThat(moving.tenant().awaitWaiting("DataStoreUnreachable")).contains("format 3");

    SANDBOX.tenants.delete(moving.tenant().name());

    eventually(
        () ->
            assertThat(Manifests.condition(moving.tenant().get(), "Ready").path("message").asText())
                .contains("Deletion cannot finish", "format 3"));
    assertThat(data.marker()).isEqualTo("kept");
    assertThat(data.claim().toString()).isEqualTo(claim);
  }

  @Test
  void unclaimedKeysUnderAChosenNameAreEmptiedOnlyWithTheAdministratorsConsent() {
    String schema = TestHost.uniqueName("someones");
    B.run("put", "/" + schema + "/" + StoredData.MARKER, "not the tenant's");
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                "greedy",
                "{dataStoreSchema: %1$s, dataStoreUsername: %1$s, controlPlane: {deployment: {replicas: 0}}}"
                    .formatted(schema)));
    SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Sleeping");
    new StoredData(A, schema).start("the tenant's");
    MovingTenant moving = new MovingTenant(tenant, schema);
    String entry = SANDBOX.namespace + "/" + schema;

    moving.annotate(Annotations.CLEANUP_PRIOR_MIGRATION, "true");
    moving.askFor("b");
    assertThat(tenant.awaitWaiting("MigrationWaiting")).contains("allow-cleanup=" + entry);
    assertThat(new StoredData(B, schema).marker()).isEqualTo("not the tenant's");

    Resources.DATASTORES.patch(
        "b",
        "{metadata: {annotations: {kamaji.clastix.io/allow-cleanup: 'other/x, %s'}}}"
            .formatted(entry));
    moving.finishMove("b");
    assertThat(new StoredData(B, schema).marker()).isEqualTo("the tenant's");
  }

  @Test
  void anUpdateThatGetsPastTheFenceEndsTheMoveEvenUnderTheNextOperator() {
    try (MariaDb server = new MariaDb(StoreServer.Security.PLAIN)) {
      SANDBOX.addDataStore("leaky", server.spec());
      TestTenant tenant = SANDBOX.create(Manifests.tenant("leaking", "{dataStore: leaky}"));
      tenant.awaitSettled();
      MovingTenant moving = new MovingTenant(tenant, tenant.schema());
      Login login = StoreSecrets.login(tenant.secret("datastore-config"));
      try (TenantSession kine = kine(server, login, moving.schema())) {
        kine.put(StoredData.MARKER, "before the fence");
      }
      moving.askFor("b");
      moving.awaitPhase("Stopping");

      // The administrator stands in for a node that the fence has not reached.
      SANDBOX.restartOperator(
          () -> {
            try (TenantSession kine = kine(server, server.admin(), moving.schema())) {
              kine.put(StoredData.MARKER, "acknowledged");
            }
          },
          "--leader-elect=false");
      moving.letPodsStop();

      assertThat(tenant.awaitWaiting("MigrationFailed")).contains("has been written to");
      moving.awaitStorage("{dataStoreName: leaky}");
      try (TenantSession kine = kine(server, login, moving.schema())) {
        assertThat(kine.get(StoredData.MARKER)).isEqualTo("acknowledged");
      }
    }
  }

  private static TenantSession kine(SqlServer server, Login login, String schema) {
    return TenantSession.throughKine(server, server.kineEndpoint(login, schema));
  }

  /** A tenant that moved from A to B and was then lost, with its backup from before the move. */
  private record Moved(ClusterBackup before, StoredData stale, StoredData live) {
    static Moved andLost() {
      MovingTenant moving = MovingTenant.create(SANDBOX, 0);
      StoredData stale = new StoredData(A, moving.schema()).start("before the move");
      ClusterBackup before = ClusterBackup.of(moving.tenant());
      moving.moveTo("b");
      StoredData live = new StoredData(B, moving.schema());
      live.write(StoredData.MARKER, "after the move");
      ClusterBackup.lose(moving.tenant());
      return new Moved(before, stale, live);
    }
  }
}
