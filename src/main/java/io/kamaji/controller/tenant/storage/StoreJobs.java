package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.pass.TenantWakeups;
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
 * A tenant's calls to each store, one at a time, on that store's lane. Empty means not done yet.
 */
@Singleton
public final class StoreJobs {
  private static final Duration RECHECK = Duration.ofHours(1);

  /**
   * What a tenant shows to its own store.
   *
   * @param onTrial whether the claim takes nothing unless the store accepts the password already
   * @param expectsData whether the tenant has had these names before
   * @param leaseStores the overrides that hold its leases, if any
   */
  record Application(
      Claim claim,
      String password,
      boolean onTrial,
      boolean expectsData,
      Supplier<List<StoreConnection>> leaseStores) {
    @Override
    public String toString() {
      return "Application[" + claim + "]";
    }
  }

  private record Key(ResourceID tenant, String store) {}

  /** The store is asked again when any of this changes, and so before pods or a restore use it. */
  private record Provisioning(
      StoreConnection connection,
      Claim claim,
      Login login,
      Optional<Verdict> objection,
      boolean onTrial,
      Optional<String> restore,
      Set<OneTimeApproval> orders,
      boolean wantsPods,
      boolean configured) {}

  private record Following(
      StoreConnection connection,
      Claim claim,
      Optional<List<String>> silentUids,
      Optional<String> liveStore,
      Optional<Verdict> objection,
      boolean expectsData) {}

  private record Leaving(
      StoreConnection connection, Claim claim, boolean retains, boolean takeOver) {}

  private final Background<Key, StoreEntry.Entered<Served>> provisions;
  private final Background<Key, Boolean> otherStores;
  private final Background<Key, Ending> endings;
  private final DataChecks<Key> checks;
  private final LeaseRenewals renewals;
  private final ControllerMetrics metrics;
  private final Caches caches;
  private final StoreEntry entry;

  StoreJobs(
      ControllerMetrics metrics,
      TenantWakeups wakeups,
      LeaseRenewals renewals,
      Caches caches,
      StoreEntry entry) {
    this.entry = entry;
    this.caches = caches;
    this.renewals = renewals;
    this.provisions = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.otherStores = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.endings = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.checks =
        new DataChecks<>(
            key -> {
              provisions.forget(key);
              otherStores.forget(key);
              wakeups.wake(key.tenant());
            });
    this.metrics = metrics;
  }

  /** Provisions the tenant's own store, and has it checked from then on. */
  Optional<StoreEntry.Entered<Served>> provision(
      StoreEntry.Applicant applicant, Application application) {
    TenantStorageState identity = applicant.tenant().storageState();
    StoreConnection connection = applicant.connection();
    Key key = key(identity, applicant.store());
    Claim claim = application.claim();
    Set<OneTimeApproval> orders = OneTimeApproval.pendingOn(identity.resource());
    ClaimedSchema.Request request =
        new ClaimedSchema.Request(
            application.expectsData(),
            identity.hasServed(),
            identity.provisionedNames().isPresent(),
            identity.restore().isPresent(),
            orders.contains(OneTimeApproval.START_EMPTY),
            orders.contains(OneTimeApproval.TAKE_OVER),
            orders.contains(OneTimeApproval.SERVE_COPY));
    Provisioning input =
        new Provisioning(
            connection,
            claim,
            new Login(claim.names().user(), application.password()),
            applicant.objection(),
            application.onTrial(),
            identity.restore(),
            orders,
            identity.resource().getSpec().controlPlane().deployment().replicas() > 0,
            identity.resource().statusOrEmpty().kubeadmPhase() != null);
    Optional<StoreEntry.Entered<Served>> served =
        provisions
            .poll(
                key,
                input,
                connection.lane(),
                timed(
                    () ->
                        entry.intoOwnStore(
                            applicant,
                            claim,
                            application.password(),
                            () -> serve(key.tenant(), connection, application, request))))
            .map(Background.Attempt::get);
    ClaimedSchema schema = new ClaimedSchema(connection.driver(), claim, application.password());
    served.ifPresent(found -> checks.watch(key, connection, () -> schema.isStill(found.result())));
    return served;
  }

  /**
   * Provisions a store of the tenant's overrides, and says whether that is done.
   *
   * @param own the claim in the tenant's own store, unless that is out of reach
   * @param inUse whether the tenant's pods write to this store
   */
  boolean provisionOverride(
      StoreEntry.Applicant applicant,
      Claim claim,
      Optional<StoredClaim> own,
      boolean inUse,
      boolean expectsData) {
    StoreConnection connection = applicant.connection();
    Key key = key(applicant.tenant().storageState(), applicant.store());
    boolean done =
        follow(
                key,
                new Following(
                    connection,
                    claim,
                    own.map(StoredClaim::silentUids),
                    Optional.empty(),
                    applicant.objection(),
                    expectsData),
                () ->
                    entry.intoOverride(
                        applicant,
                        claim,
                        inUse,
                        () ->
                            new ClaimedSchema(connection.driver(), claim, "")
                                .serveOverride(own, expectsData)))
            .map(Background.Attempt::get)
            .isPresent();
    if (done) {
      checks.watch(key, connection, () -> connection.driver().claimOn(claim.names()).isPresent());
    }
    return done;
  }

  /** A failure is tried again, and holds nothing up. */
  void markCopy(
      TenantStorageState identity,
      String store,
      StoreConnection connection,
      Claim claim,
      StoredClaim live,
      String liveStore) {
    var unused =
        follow(
            key(identity, store),
            new Following(
                connection,
                claim,
                Optional.of(live.silentUids()),
                Optional.of(liveStore),
                Optional.empty(),
                false),
            () ->
                new ClaimedSchema(connection.driver(), claim, "")
                    .markIfLeftByMove(live, liveStore));
  }

  /** Removes or retains the data. */
  public Optional<Ending> end(
      TenantStorageState identity,
      String store,
      StoreConnection connection,
      StoreNames names,
      SecretData token,
      boolean retains) {
    Key key = key(identity, store);
    checks.forgetAll(key::equals);
    Claim claim =
        claim(identity, names, token, isOwn(identity, store) && isUnclaimed(identity, token));
    boolean takeOver =
        OneTimeApproval.pendingOn(identity.resource()).contains(OneTimeApproval.TAKE_OVER);
    Supplier<Ending> work =
        () -> {
          // While this waited for its turn, the user may have chosen to keep the data.
          if (caches
              .tenants
              .find(claim.namespace(), claim.name())
              .filter(
                  now ->
                      now.getMetadata().getUid().equals(claim.uid())
                          && (retains || !now.retainsData()))
              .isEmpty()) {
            throw new StoreException("the tenant changed before the store was called");
          }
          return new ClaimedSchema(connection.driver(), claim, "").end(retains, takeOver);
        };
    return endings
        .poll(
            key, new Leaving(connection, claim, retains, takeOver), connection.lane(), timed(work))
        .map(Background.Attempt::get);
  }

  /** For a move: whatever was provisioned or marked is done again when it is next asked for. */
  void forget(TenantStorageState identity) {
    ResourceID tenant = ResourceID.fromResource(identity.resource());
    checks.forgetAll(key -> key.tenant().equals(tenant));
    provisions.forgetAll(key -> key.tenant().equals(tenant));
    List<String> overrides = identity.storesUsedByPods();
    otherStores.forgetAll(key -> key.tenant().equals(tenant) && !overrides.contains(key.store()));
  }

  public void forget(ResourceID tenant) {
    checks.forgetAll(key -> key.tenant().equals(tenant));
    renewals.forget(tenant);
    Stream.of(provisions, otherStores, endings)
        .forEach(jobs -> jobs.forgetAll(key -> key.tenant().equals(tenant)));
  }

  /** Only Kamaji's tenants have names in status but no token; their user exists with no claim. */
  static boolean isUnclaimed(TenantStorageState identity, SecretData token) {
    return !token.has(StoreSecrets.TOKEN) && identity.provisionedNames().isPresent();
  }

  /**
   * The tenant's title to its names.
   *
   * @param kamajis whether it has shown that Kamaji gave it these names
   */
  static Claim claim(
      TenantStorageState identity, StoreNames names, SecretData token, boolean kamajis) {
    ObjectMeta metadata = identity.resource().getMetadata();
    return new Claim(
        names,
        metadata.getNamespace(),
        metadata.getName(),
        metadata.getUid(),
        token.has(StoreSecrets.TOKEN) ? Digests.sha256(token.text(StoreSecrets.TOKEN).strip()) : "",
        kamajis ? Claim.Takes.KAMAJIS : Claim.Takes.NOTHING);
  }

  private Served serve(
      ResourceID tenant,
      StoreConnection connection,
      Application application,
      ClaimedSchema.Request request) {
    Claim claim = application.claim();
    boolean failed =
        application.onTrial()
            && !connection.driver().data(claim.names()).acceptsWrites(application.password());
    Served served =
        new ClaimedSchema(
                connection.driver(),
                failed ? claim.taking(Claim.Takes.NOTHING) : claim,
                application.password())
            .serve(
                request,
                () ->
                    renewals.haveEnded(
                        tenant,
                        Stream.concat(
                                Stream.of(connection), application.leaseStores().get().stream())
                            .map(store -> store.driver().lastRenewal(claim.names()))
                            .toList()));
    renewals.forget(tenant);
    return served;
  }

  private Optional<Background.Attempt<Boolean>> follow(Key key, Following input, Runnable work) {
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

  private <T> Supplier<T> timed(Supplier<T> work) {
    return () -> metrics.step("datastore-setup", work);
  }

  // A tenant that names no store has only the operator's default.
  private static boolean isOwn(TenantStorageState identity, String store) {
    return identity.boundOrRequestedStore().orElse(store).equals(store);
  }

  private static Key key(TenantStorageState identity, String store) {
    return new Key(ResourceID.fromResource(identity.resource()), store);
  }
}
