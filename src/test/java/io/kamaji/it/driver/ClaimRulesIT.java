package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.DataMark.Role;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.UnusableDataException;
import io.kamaji.datastore.UnusableDataException.Fault;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.datastore.claim.ClaimedSchema.Ending;
import io.kamaji.datastore.claim.ClaimedSchema.Served;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.it.support.store.StoreUnderTest.Variant;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.json.Json;
import io.kamaji.kube.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules on copies, takeovers and lost data hold on every driver. */
@ParameterizedClass
@MethodSource("variants")
class ClaimRulesIT {
  private static final String PASSWORD = "p@ss/w:rd";
  private static final ClaimedSchema.Request KNOWN =
      new ClaimedSchema.Request(true, false, true, false, false, false, false);

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final Claim original = DriverContract.claimOn(TestHost.uniqueName("rules"));
  private final Claim restored =
      new Claim(
          original.names(),
          original.namespace(),
          original.name(),
          "restored",
          original.tokenHash(),
          Claim.Takes.NOTHING);
  private final Variant variant;
  private final StoreUnderTest store;
  private final TenantSession server;

  ClaimRulesIT(Variant variant) {
    this.variant = variant;
    store = closedLater(StoreUnderTest.open(variant));
    server =
        closedLater(
            store
                .sessions()
                .apply(
                    store.driver().provision(original, PASSWORD).login(),
                    original.names().schema()));
    server.put("namespaces/kube-system", StoredData.newSystemNamespace());
    server.put(StoredData.MARKER, "kept");
    serve(store, original);
  }

  static Stream<Variant> variants() {
    return DriverContractIT.variants();
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void keysThatAnotherClusterHasReplacedAreMissing() {
    Served served = serve(store, original);
    assertThat(schema(store, original).isStill(served)).isTrue();
    assertThat(store.driver().holdsLiveData(original.names(), original.uid())).isTrue();

    server.delete("namespaces/kube-system");
    assertRefused(store, original, Fault.MISSING);
    server.put("namespaces/kube-system", StoredData.newSystemNamespace());

    assertRefused(store, original, Fault.MISSING);
    assertThat(schema(store, original).isStill(served)).isFalse();
    assertThat(store.driver().holdsLiveData(original.names(), original.uid())).isFalse();
  }

  @Test
  void aCopyWaitsForItsOriginalAndNeverDestroysItsData() {
    long before = store.driver().lastRenewal(original.names());
    server.put(StoredData.API_SERVER_LEASE, "renewed");
    assertThat(store.driver().lastRenewal(original.names())).isGreaterThan(before);
    assertRefused(store, restored, Fault.ORIGINAL_MAY_RUN);
    assertThat(schema(store, restored).end(false, false)).isEqualTo(Ending.LeftToOriginal);

    schema(store, restored).serve(KNOWN, () -> true);
    // The second is the same deletion under the next operator.
    assertThat(schema(store, restored).end(false, false)).isEqualTo(Ending.LeftToOriginal);
    assertThat(schema(store, restored).end(true, false)).isEqualTo(Ending.LeftToOriginal);

    serve(store, original);
    server.put("configmaps/default/afterwards", "written");
    assertThat(server.get(StoredData.MARKER)).isEqualTo("kept");
  }

  @Test
  void dataThatWasRetainedUnderFormat1IsItsSuccessorsAtOnce() {
    server.close();
    store.driver().retain(original);
    unmark(store);

    assertThat(serve(store, restored).provision().holdsData()).isTrue();

    assertThat(schema(store, restored).end(false, false)).isEqualTo(Ending.Removed);
  }

  @Test
  void aMoveLeavesOneEndLiveAtEveryStep() {
    StoreUnderTest target = otherStore();
    Transfer transfer = transfer(store, target);
    transfer.claim();
    transfer.copy();
    assertRefused(target, original, Fault.COPY);

    // An operator that knows nothing of the copy goes on from the claims.
    transfer(store, target).finish();
    transfer(store, target).finish();
    assertRefused(store, restored, Fault.COPY);
    assertRefused(target, restored, Fault.COPY);

    StoredClaim live = serve(target, original).claim();
    schema(store, original).markIfLeftByMove(live, "target");
    assertRefused(store, original, Fault.COPY);
    assertThatThrownBy(transfer(store, target)::claim).isInstanceOf(StoreException.class);
    assertThatThrownBy(transfer(store, target)::copy).isInstanceOf(StoreException.class);
    assertThat(DriverContract.exported(target.driver().data(original.names())))
        .containsKey(StoredData.MARKER);

    unmark(store);
    schema(store, original).markIfLeftByMove(live, "target");
    assertThat(claimIn(store).data().role()).isEqualTo(Role.Copy);
  }

  @Test
  void aWriteThatGetsPastTheFenceIsNoticedWhereTheRevisionIsTheTenantsOwn() {
    assumeThat(variant)
        .as("an etcd has one revision for all its tenants")
        .isNotEqualTo(Variant.ETCD);
    StoreUnderTest target = otherStore();
    Transfer transfer = transfer(store, target);
    transfer.claim();
    transfer.copy();

    store.driver().provision(original, PASSWORD);
    Eventually.eventually(() -> server.put(StoredData.MARKER, "acknowledged"));
    store.driver().data(original.names()).fence();

    assertThatThrownBy(transfer(store, target)::finish)
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("has been written to");
    assertThat(claimIn(store).data().role()).isEqualTo(Role.Live);
  }

  private StoreUnderTest otherStore() {
    return closedLater(
        StoreUnderTest.open(
            switch (variant) {
              case ETCD -> Variant.POSTGRES_TLS;
              case NATS_TLS -> Variant.NATS_TLS;
              default -> Variant.ETCD;
            }));
  }

  private Transfer transfer(StoreUnderTest from, StoreUnderTest to) {
    return new Transfer(
        new Transfer.Order(
            "source",
            connection(from),
            "target",
            connection(to),
            original,
            PASSWORD,
            false,
            false,
            false,
            Optional.empty()));
  }

  private static StoreConnection connection(StoreUnderTest to) {
    return new StoreConnection(to.access(), to.driver(), Threads.pool("lane", 1));
  }

  /** Leaves the claim as it is once one of format 1 has been read. */
  private void unmark(StoreUnderTest in) {
    StoredClaim marked = claimIn(in);
    StoredClaim unmarked =
        StoredClaim.read(
            Manifests.merged(
                Json.tree(marked), "{format: 1, data: null, silentUids: null, released: null}"));
    assertThat(in.driver().replaceClaim(marked, unmarked)).isTrue();
    assertThat(in.driver().replaceClaim(marked, marked)).isFalse();
  }

  private StoredClaim claimIn(StoreUnderTest in) {
    return in.driver().claimOn(original.names()).orElseThrow();
  }

  private static void assertRefused(StoreUnderTest in, Claim claim, Fault fault) {
    assertThatThrownBy(() -> serve(in, claim))
        .isInstanceOfSatisfying(
            UnusableDataException.class, e -> assertThat(e.fault()).isEqualTo(fault));
  }

  private static Served serve(StoreUnderTest in, Claim claim) {
    return schema(in, claim).serve(KNOWN, () -> false);
  }

  private static ClaimedSchema schema(StoreUnderTest in, Claim claim) {
    return new ClaimedSchema(in.driver(), claim, PASSWORD);
  }

  private <T extends AutoCloseable> T closedLater(T resource) {
    opened.push(resource);
    return resource;
  }
}
