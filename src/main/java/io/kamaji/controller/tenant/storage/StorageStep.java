package io.kamaji.controller.tenant.storage;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.storage.StoreAdmission.Admitted;
import io.kamaji.controller.tenant.storage.StoreAdmission.Candidate;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.UnusableDataException;
import io.kamaji.datastore.claim.ClaimedSchema.Served;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.status.Finding;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.workload.KineOptions;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives a tenant its schema, user and credentials in its main DataStore. */
@Singleton
public record StorageStep(
    StoreLookup stores,
    StoreJobs jobs,
    StoreCredentials credentials,
    StoreReservations reservations,
    DataGuard guard,
    InactiveClaims inactiveClaims,
    LeaseRenewals renewals) {
  /** The tenant's main store, and its schema and user there. */
  public record Place(DataStore store, StoreConnection connection, StoreNames names) {
    public String storeName() {
      return store.getMetadata().getName();
    }

    public StoreAccess access() {
      return connection.access();
    }
  }

  /**
   * The tenant as it is provisioned in its main store.
   *
   * @param claim empty if the store was not called in this pass
   * @param kineOptions empty in the same case
   */
  public record MainStore(
      Place place,
      Map<TenantSecret, SecretData> secrets,
      boolean holdsData,
      Optional<StoredClaim> claim,
      Optional<KineOptions> kineOptions,
      Verdict verdict) {
    static MainStore uncalled(
        Place place, Map<TenantSecret, SecretData> secrets, boolean holdsData, Verdict verdict) {
      return new MainStore(place, secrets, holdsData, Optional.empty(), Optional.empty(), verdict);
    }
  }

  /** What a tenant proves its ownership with to the target of a migration. */
  public record Ownership(Claim claim, String password) {
    @Override
    public String toString() {
      return "Ownership[" + claim + "]";
    }
  }

  /** Requires that the tenant's schema and user are recorded. */
  public Ownership ownership(Tenant tenant) {
    TenantStorageState state = tenant.storageState();
    return new Ownership(
        StoreJobs.claim(
            state, state.recordedNames().orElseThrow(), credentials.token(tenant), false),
        credentials.config(tenant).text(StoreSecrets.PASSWORD));
  }

  /**
   * Provisions the tenant, and records its schema and user in annotations.
   *
   * @param fenced whether a migration has revoked the tenant's right to write. The store is then
   *     not called, because provisioning would grant that right again.
   */
  public Result<MainStore> ensure(CurrentTenant start, Tenant tenant, boolean fenced) {
    Result<MainStore> main =
        DataGuard.forgetWithdrawnApprovals(start).then(current -> locate(current, tenant, fenced));
    return main.report(found -> new Finding.Bound(found.place().store()))
        .report(found -> new Finding.Provisioned(found.place().names()))
        .report(found -> new Finding.Secrets(found.secrets()))
        .thenWrite(current -> recordNames(current, main.value().place().names()));
  }

  private static CurrentTenant recordNames(CurrentTenant current, StoreNames names) {
    return current.record(
        Map.of(
            Annotations.DATASTORE_SCHEMA,
            names.schema(),
            Annotations.DATASTORE_USER,
            names.user()));
  }

  private Result<MainStore> locate(CurrentTenant start, Tenant tenant, boolean fenced) {
    if (!fenced) {
      credentials.replaceDeletedConfig(tenant);
    }
    DataStore store = stores.find(tenant.storageState());
    StoreConnection connection = stores.connect(store);
    Place place = new Place(store, connection, names(tenant, connection.access().kind()));
    if (fenced) {
      return Result.done(start, whileFenced(tenant, place));
    }
    if (awaitsProbe(tenant, store)) {
      return Result.undecided(start);
    }
    Optional<Verdict> outage = StoreLookup.outage(store);
    if (outage.isPresent()) {
      return Result.done(start, duringOutage(tenant, place, outage.get()));
    }
    return Result.done(start)
        .then(current -> provision(current, tenant, place))
        .thenApply(admitted -> withCredentials(tenant, place, admitted))
        .recover(
            StoreException.class,
            e -> duringOutage(tenant, place, StoreLookup.unreachable(store, e.getMessage())));
  }

  private MainStore withCredentials(Tenant tenant, Place place, Admitted<Served> admitted) {
    Provision provision = admitted.result().provision();
    return new MainStore(
        place,
        credentials.ensure(
            tenant, place.names(), place.access(), provision.login(), admitted.key()),
        provision.holdsData(),
        Optional.of(admitted.result().claim()),
        Optional.of(
            new KineOptions(place.store().getSpec().verifiesCaOnly(), provision.replicas())),
        provisioned(place));
  }

  private MainStore whileFenced(Tenant tenant, Place place) {
    jobs.forget(tenant.storageState());
    Optional<Map<TenantSecret, SecretData>> secrets = credentials.existing(tenant, place.access());
    if (secrets.isEmpty()) {
      throw new Blocked(
          "SecretMissing",
          "A Secret for the DataStore is missing. It is made again when the migration ends.");
    }
    return MainStore.uncalled(place, secrets.get(), /* holdsData= */ true, provisioned(place));
  }

  /**
   * A tenant that has its credentials can be scaled and renewed while its store is unreachable. But
   * its pods are not sent to new endpoints until those have shown that they hold its data.
   */
  private MainStore duringOutage(Tenant tenant, Place place, Verdict outage) {
    renewals.forget(ResourceID.fromResource(tenant.resource()));
    guard.requireDataNotMissing(tenant, place.storeName());
    Optional<Map<TenantSecret, SecretData>> secrets = credentials.existing(tenant, place.access());
    if (secrets.isEmpty() || !guard.podsPointAt(tenant, place.access())) {
      throw new Blocked(outage);
    }
    return MainStore.uncalled(place, secrets.get(), /* holdsData= */ false, outage);
  }

  private static Verdict provisioned(Place place) {
    return Verdict.yes(
        "Provisioned", "The schema and user exist in DataStore " + place.storeName() + ".");
  }

  /**
   * Whether a tenant that was ready should wait for the probe of a DataStore that was just edited.
   * Otherwise each such edit would rewrite the status of all the store's tenants twice.
   */
  static boolean awaitsProbe(Tenant tenant, DataStore store) {
    Optional<Verdict> last = Stage.DataStoreReady.of(tenant.resource()).map(Verdict::of);
    return last.isPresent() && last.get().holds() && StoreLookup.isBeingProbed(store);
  }

  /** Ends a pass whose call to a store has not returned yet. Only a new tenant is told so. */
  static <T> Result<T> underWay(CurrentTenant current, Tenant tenant, String store) {
    return Stage.DataStoreReady.of(tenant.resource()).isPresent()
            || tenant.adoption().hasKamajisStatus()
        ? Result.undecided(current)
        : Result.waitFor(
            current,
            Verdict.no("Provisioning", "Creating the schema and user in DataStore " + store + "."));
  }

  private Result<Admitted<Served>> provision(CurrentTenant start, Tenant tenant, Place place) {
    TenantStorageState state = tenant.storageState();
    StoreNames names = place.names();
    Optional<Verdict> objection = reservations.reserve(tenant.resource(), place.store());
    StoreAccess access = place.access();
    boolean isNew = state.recordedNames().isEmpty();
    SecretData token = credentials.token(tenant);
    // A tenant from a backup of Kamaji's has neither status nor a token, so only its credentials
    // can prove that the data is its own.
    boolean restored =
        isNew && tenant.adoption().time().isPresent() && credentials.mayOpen(tenant, names, access);
    Claim claim =
        StoreJobs.claim(state, names, token, restored || StoreJobs.isUnclaimed(state, token));
    String password = credentials.password(tenant, access.kind());

    StoreJobs.ProvisionRequest request =
        new StoreJobs.ProvisionRequest(
            claim,
            password,
            restored && access.capabilities().authenticatesByPassword(),
            // A manifest from Git has no annotations, but a layout in the claim Secret shows that
            // the tenant has had pods.
            !isNew
                || tenant.adoption().time().isPresent()
                || StorageLayout.readFrom(token).isPresent(),
            () -> leaseStoresOf(tenant));
    Candidate candidate = new Candidate(tenant, place.storeName(), place.connection(), objection);
    return Result.done(start)
        // Status counts as proof that a store has admitted the tenant, so a store that objects to
        // new tenants is named there only after it has shown that it knows this one.
        .reportIf(objection.isEmpty(), new Finding.Bound(place.store()))
        .then(current -> poll(current, candidate, request))
        .thenAccept(
            admitted -> {
              if (state.migration().filter(move -> move.phase().isUnderWay()).isEmpty()) {
                inactiveClaims.markCopies(
                    tenant, claim, admitted.result().claim(), place.storeName());
              }
            });
  }

  private Result<Admitted<Served>> poll(
      CurrentTenant start, Candidate candidate, StoreJobs.ProvisionRequest request) {
    Tenant tenant = candidate.tenant();
    try {
      return jobs.provision(candidate, request)
          .map(admitted -> Result.done(start, admitted))
          .orElseGet(() -> underWay(start, tenant, candidate.store()));
    } catch (NameRefusedException | UnusableDataException | Blocked e) {
      return Result.done(start)
          .reportIf(tenant.storageState().provisionedNames().isEmpty(), new Finding.Unbound())
          .then(current -> refused(current, candidate, e));
    }
  }

  private <T> Result<T> refused(
      CurrentTenant current, Candidate candidate, RuntimeException cause) {
    Tenant tenant = candidate.tenant();
    if (cause instanceof Blocked blocked) {
      return Result.waitFor(current, blocked.verdict());
    }
    if (cause instanceof UnusableDataException unusable) {
      boolean dialled = guard.podsPointAt(tenant, candidate.connection().access());
      return guard.holdBack(current, tenant, candidate.store(), unusable, dialled);
    }
    guard.forbidWaking(tenant);
    String remedy =
        tenant.storageState().recordedNames().isEmpty()
            ? " For a new tenant, choose another dataStoreSchema and dataStoreUsername, or set"
                + " neither."
            : "";
    throw nameRefused(candidate.store(), cause, remedy);
  }

  static Blocked nameRefused(String store, RuntimeException cause, String remedy) {
    return new Blocked(
        "NameRefused", "In DataStore " + store + ", " + cause.getMessage() + "." + remedy);
  }

  private List<StoreConnection> leaseStoresOf(Tenant tenant) {
    return tenant.spec().dataStoreOverrides().stream()
        .filter(override -> Text.given(override.resource()).orElse("").endsWith("/leases"))
        .flatMap(override -> Text.given(override.dataStore()).stream())
        .map(name -> stores.connect(stores.find(name)))
        .toList();
  }

  private StoreNames names(Tenant tenant, DataStoreSpec.Kind driver) {
    TenantStorageState state = tenant.storageState();
    SecretData config = credentials.config(tenant);
    if (tenant.adoption().time().isPresent()
        && state.recordedNames().isEmpty()
        && !config.has(StoreSecrets.SCHEMA)) {
      throw new Blocked(
          "SecretMissing",
          "This tenant comes from a backup of Kamaji's. Waiting for Secret %s, which names its data. To make a new tenant from the manifest, create it without metadata.finalizers."
              .formatted(TenantSecret.DATASTORE_CONFIG.nameFor(tenant.name())));
    }
    StoreNames names = StoreSecrets.names(state, config, driver);
    Optional<String> objection =
        TenantStorageState.objectionToName(names.schema())
            .or(() -> TenantStorageState.objectionToName(names.user()));
    if (objection.isPresent() && state.provisionedNames().isEmpty()) {
      throw new Blocked(
          "NameRefused",
          "The schema and the user named in Secret %s or in this tenant's annotations %s."
              .formatted(TenantSecret.DATASTORE_CONFIG.nameFor(tenant.name()), objection.get()));
    }
    return names;
  }
}
