package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.storage.StoreAdmission.Admitted;
import io.kamaji.controller.tenant.storage.StoreAdmission.Candidate;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.datastore.claim.ClaimedSchema.Ending;
import io.kamaji.datastore.claim.ClaimedSchema.Served;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.OneTimeApproval;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.pki.Digests;
import io.kamaji.runtime.Background;
import io.kamaji.value.Login;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a tenant's calls to its stores in the background, on each store's main thread, and wakes the
 * tenant when one ends. An empty result means that the call has not ended yet.
 */
@Singleton
public final class StoreJobs {
  private static final Duration RECHECK = Duration.ofHours(1);

  /**
   * What a tenant presents to its main store.
   *
   * @param verifyPassword whether existing data may be taken over only if the store accepts the
   *     password already
   * @param expectsData whether the tenant has had this schema before
   * @param leaseStores the stores of overrides that hold its leases, if any
   */
  record ProvisionRequest(
      Claim claim,
      String password,
      boolean verifyPassword,
      boolean expectsData,
      Supplier<List<StoreConnection>> leaseStores) {
    @Override
    public String toString() {
      return "ProvisionRequest[" + claim + "]";
    }
  }

  private record Key(ResourceID tenant, String store) {}

  /**
   * The store is called again when any of this changes, so the data is checked before pods start or
   * a restore writes.
   */
  private record MainStoreInput(
      StoreConnection connection,
      Claim claim,
      Login login,
      Optional<Verdict> objection,
      boolean verifyPassword,
      Optional<String> restore,
      Set<OneTimeApproval> approvals,
      boolean wantsPods,
      boolean configured) {}

  private record OtherStoreInput(
      StoreConnection connection,
      Claim claim,
      Optional<List<String>> silentUids,
      Optional<String> liveStore,
      Optional<Verdict> objection,
      boolean expectsData) {}

  private record RemovalInput(
      StoreConnection connection, Claim claim, boolean retains, boolean takeOver) {}

  private final Background<Key, Admitted<Served>> provisions;
  private final Background<Key, Boolean> otherStores;
  private final Background<Key, Ending> removals;
  private final DataChecks<Key> checks;
  private final LeaseRenewals renewals;
  private final ControllerMetrics metrics;
  private final Caches caches;
  private final StoreAdmission admission;

  StoreJobs(
      ControllerMetrics metrics,
      TenantWakeups wakeups,
      LeaseRenewals renewals,
      Caches caches,
      StoreAdmission admission) {
    this.admission = admission;
    this.caches = caches;
    this.renewals = renewals;
    this.provisions = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.otherStores = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.removals = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.checks =
        new DataChecks<>(
            key -> {
              provisions.forget(key);
              otherStores.forget(key);
              wakeups.wake(key.tenant());
            });
    this.metrics = metrics;
  }

  /** Provisions the tenant's main store, and has its data checked periodically from then on. */
  Optional<Admitted<Served>> provision(Candidate candidate, ProvisionRequest request) {
    TenantStorageState state = candidate.tenant().storageState();
    StoreConnection connection = candidate.connection();
    Key key = key(state, candidate.store());
    Claim claim = request.claim();
    Set<OneTimeApproval> approvals = OneTimeApproval.pendingOn(state.resource());
    ClaimedSchema.Request schemaRequest =
        new ClaimedSchema.Request(
            request.expectsData(),
            state.hasServed(),
            state.provisionedNames().isPresent(),
            state.restore().isPresent(),
            approvals.contains(OneTimeApproval.START_EMPTY),
            approvals.contains(OneTimeApproval.TAKE_OVER),
            approvals.contains(OneTimeApproval.SERVE_COPY));
    MainStoreInput input =
        new MainStoreInput(
            connection,
            claim,
            new Login(claim.names().user(), request.password()),
            candidate.objection(),
            request.verifyPassword(),
            state.restore(),
            approvals,
            state.resource().getSpec().controlPlane().deployment().replicas() > 0
                && !new SleepState(state.resource()).isIn(SleepStatus.Phase.Asleep),
            state.resource().statusOrEmpty().kubeadmPhase() != null);
    Supplier<Served> serve = () -> serve(key.tenant(), connection, request, schemaRequest);
    Supplier<Admitted<Served>> work =
        () -> admission.toMainStore(candidate, claim, request.password(), serve);
    Optional<Admitted<Served>> served =
        provisions.poll(key, input, connection.lane(), timed(work)).map(Background.Attempt::get);
    ClaimedSchema schema = new ClaimedSchema(connection.driver(), claim, request.password());
    served.ifPresent(found -> checks.watch(key, connection, () -> schema.isStill(found.result())));
    return served;
  }

  /**
   * Provisions the store of an override, and returns whether that has ended.
   *
   * @param main the claim in the main store, or empty if that store was not reached
   * @param inUse whether the tenant's pods write to this store
   */
  boolean provisionOverride(
      Candidate candidate,
      Claim claim,
      Optional<StoredClaim> main,
      boolean inUse,
      boolean expectsData) {
    StoreConnection connection = candidate.connection();
    Key key = key(candidate.tenant().storageState(), candidate.store());
    OtherStoreInput input =
        new OtherStoreInput(
            connection,
            claim,
            main.map(StoredClaim::silentUids),
            Optional.empty(),
            candidate.objection(),
            expectsData);
    Runnable serve = () -> schema(connection, claim).serveOverride(main, expectsData);
    boolean done =
        pollOtherStore(key, input, () -> admission.toOverride(candidate, claim, inUse, serve))
            .map(Background.Attempt::get)
            .isPresent();
    if (done) {
      checks.watch(key, connection, () -> connection.driver().claimOn(claim.names()).isPresent());
    }
    return done;
  }

  /** Marks data that a migration left in this store as a copy. Nothing waits for the result. */
  void markCopy(
      TenantStorageState state,
      String store,
      StoreConnection connection,
      Claim claim,
      StoredClaim live,
      String liveStore) {
    var unused =
        pollOtherStore(
            key(state, store),
            new OtherStoreInput(
                connection,
                claim,
                Optional.of(live.silentUids()),
                Optional.of(liveStore),
                Optional.empty(),
                false),
            () -> schema(connection, claim).markIfLeftByMove(live, liveStore));
  }

  /** Removes a deleted tenant's data from the store, or only its access if it {@code retains}. */
  public Optional<Ending> remove(
      TenantStorageState state,
      String store,
      StoreConnection connection,
      StoreNames names,
      SecretData token,
      boolean retains) {
    Key key = key(state, store);
    checks.forgetAll(key::equals);
    Claim claim =
        claim(state, names, token, isMainStore(state, store) && isUnclaimed(state, token));
    boolean takeOver =
        OneTimeApproval.pendingOn(state.resource()).contains(OneTimeApproval.TAKE_OVER);
    Supplier<Ending> work =
        () -> {
          // While this call was queued, the user may have chosen to keep the data.
          TenantControlPlane now =
              caches.tenants.find(claim.namespace(), claim.name()).orElse(null);
          if (now == null
              || !now.getMetadata().getUid().equals(claim.uid())
              || (now.retainsData() && !retains)) {
            throw new StoreException("the tenant changed before the store was called");
          }
          return schema(connection, claim).end(retains, takeOver);
        };
    return removals
        .poll(
            key,
            new RemovalInput(connection, claim, retains, takeOver),
            connection.lane(),
            timed(work))
        .map(Background.Attempt::get);
  }

  /** Drops the cached results that a migration makes stale, so that those calls are made again. */
  void forget(TenantStorageState state) {
    ResourceID tenant = ResourceID.fromResource(state.resource());
    checks.forgetAll(key -> key.tenant().equals(tenant));
    provisions.forgetAll(key -> key.tenant().equals(tenant));
    List<String> overrides = state.storesUsedByPods();
    otherStores.forgetAll(key -> key.tenant().equals(tenant) && !overrides.contains(key.store()));
  }

  public void forget(ResourceID tenant) {
    checks.forgetAll(key -> key.tenant().equals(tenant));
    renewals.forget(tenant);
    Stream.of(provisions, otherStores, removals)
        .forEach(jobs -> jobs.forgetAll(key -> key.tenant().equals(tenant)));
  }

  /**
   * Whether Kamaji provisioned the tenant: it then has a schema in status, but no token or claim.
   */
  static boolean isUnclaimed(TenantStorageState state, SecretData token) {
    return !token.has(StoreSecrets.TOKEN) && state.provisionedNames().isPresent();
  }

  /**
   * The tenant's claim to its schema and user.
   *
   * @param fromKamaji whether the tenant has proved that Kamaji gave them to it
   */
  static Claim claim(
      TenantStorageState state, StoreNames names, SecretData token, boolean fromKamaji) {
    ObjectMeta metadata = state.resource().getMetadata();
    return new Claim(
        names,
        metadata.getNamespace(),
        metadata.getName(),
        metadata.getUid(),
        token.has(StoreSecrets.TOKEN) ? Digests.sha256(token.text(StoreSecrets.TOKEN).strip()) : "",
        fromKamaji ? Claim.Takes.KAMAJIS : Claim.Takes.NOTHING);
  }

  private Served serve(
      ResourceID tenant,
      StoreConnection connection,
      ProvisionRequest request,
      ClaimedSchema.Request schemaRequest) {
    Claim claim = request.claim();
    boolean failed =
        request.verifyPassword()
            && !connection.driver().data(claim.names()).acceptsWrites(request.password());
    Claim proven = failed ? claim.taking(Claim.Takes.NOTHING) : claim;
    Served served =
        new ClaimedSchema(connection.driver(), proven, request.password())
            .serve(
                schemaRequest, () -> renewals.haveEnded(tenant, lastRenewals(connection, request)));
    renewals.forget(tenant);
    return served;
  }

  private static List<Long> lastRenewals(StoreConnection main, ProvisionRequest request) {
    return Stream.concat(Stream.of(main), request.leaseStores().get().stream())
        .map(store -> store.driver().lastRenewal(request.claim().names()))
        .toList();
  }

  private Optional<Background.Attempt<Boolean>> pollOtherStore(
      Key key, OtherStoreInput input, Runnable work) {
    return otherStores.poll(
        key,
        input,
        input.connection().lane(),
        timed(
            () -> {
              work.run();
              return true;
            }));
  }

  /** For the calls that set no password. */
  private static ClaimedSchema schema(StoreConnection connection, Claim claim) {
    return new ClaimedSchema(connection.driver(), claim, "");
  }

  private <T> Supplier<T> timed(Supplier<T> work) {
    return () -> metrics.step("datastore-setup", work);
  }

  // A tenant that names no store is in the operator's default, which is then its main store.
  private static boolean isMainStore(TenantStorageState state, String store) {
    return state.boundOrRequestedStore().orElse(store).equals(store);
  }

  private static Key key(TenantStorageState state, String store) {
    return new Key(ResourceID.fromResource(state.resource()), store);
  }
}
