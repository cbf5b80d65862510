package io.kamaji.controller.tenant.storage;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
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
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives a tenant its schema, user and credentials in its DataStore. */
@Singleton
public final class StorageStep {
  /**
   * The tenant's place in its store.
   *
   * @param claim unless the store was not asked in this pass
   * @param kineOptions likewise
   */
  public record MainStore(
      DataStore store,
      List<HostPort> endpoints,
      StoreNames names,
      Map<TenantSecret, SecretData> secrets,
      boolean holdsData,
      Optional<StoredClaim> claim,
      Optional<KineOptions> kineOptions,
      Verdict verdict) {}

  /** What a tenant shows to a store that is not yet its own. */
  public record Title(Claim claim, String password) {
    @Override
    public String toString() {
      return "Title[" + claim + "]";
    }
  }

  private final StoreLookup stores;
  private final StoreJobs jobs;
  private final StoreCredentials credentials;
  private final StoreReservations seats;
  private final DataGuard hold;
  private final RetainedClaims leftClaims;
  private final LeaseRenewals renewals;

  StorageStep(
      StoreLookup stores,
      StoreJobs jobs,
      StoreCredentials credentials,
      StoreReservations seats,
      DataGuard hold,
      RetainedClaims leftClaims,
      LeaseRenewals renewals) {
    this.hold = hold;
    this.leftClaims = leftClaims;
    this.renewals = renewals;
    this.stores = stores;
    this.jobs = jobs;
    this.credentials = credentials;
    this.seats = seats;
  }

  /** Only for a tenant whose names are recorded. */
  public Title title(Tenant tenant) {
    TenantStorageState identity = tenant.storageState();
    return new Title(
        StoreJobs.claim(
            identity, identity.recordedNames().orElseThrow(), credentials.token(tenant), false),
        credentials.config(tenant).text(StoreSecrets.PASSWORD));
  }

  /**
   * While a migration has the tenant {@code fenced}, its store is not called: that would lift it.
   */
  public Result<MainStore> ensure(CurrentTenant start, Tenant tenant, boolean fenced) {
    Result<MainStore> main =
        DataGuard.forgetWithdrawnApprovals(start)
            .then(current -> locate(current, tenant, fenced))
            .report(found -> new Finding.Bound(found.store()))
            .report(found -> new Finding.Provisioned(found.names()))
            .report(found -> new Finding.Secrets(found.secrets()));
    return main.thenWrite(
        current ->
            current.record(
                Map.of(
                    Annotations.DATASTORE_SCHEMA,
                    main.value().names().schema(),
                    Annotations.DATASTORE_USER,
                    main.value().names().user())));
  }

  private Result<MainStore> locate(CurrentTenant current, Tenant tenant, boolean fenced) {
    if (!fenced) {
      credentials.replaceDeletedConfig(tenant);
    }
    DataStore store = stores.find(tenant.storageState());
    String storeName = store.getMetadata().getName();
    StoreConnection connection = stores.connect(store);
    StoreAccess access = connection.access();
    StoreNames names = names(tenant, access.kind());
    Verdict exists =
        Verdict.yes("Provisioned", "The schema and user exist in DataStore " + storeName + ".");

    if (fenced) {
      jobs.forget(tenant.storageState());
      Map<TenantSecret, SecretData> secrets =
          credentials
              .existing(tenant, access)
              .orElseThrow(
                  () ->
                      new Blocked(
                          "SecretMissing",
                          "A Secret for the DataStore is missing. It is made again when the"
                              + " migration ends."));
      return Result.done(
          current,
          new MainStore(
              store,
              access.endpoints(),
              names,
              secrets,
              /* holdsData= */ true,
              Optional.empty(),
              Optional.empty(),
              exists));
    }
    if (awaitsProbe(tenant, store)) {
      return Result.undecided(current);
    }
    Optional<Verdict> outage = StoreLookup.outage(store);
    if (outage.isPresent()) {
      return Result.done(current, duringOutage(tenant, store, access, names, outage.get()));
    }
    return Result.done(current)
        .then(same -> provision(same, tenant, store, connection, names))
        .thenApply(
            entered -> {
              Provision provision = entered.result().provision();
              return new MainStore(
                  store,
                  access.endpoints(),
                  names,
                  credentials.ensure(tenant, names, access, provision.login(), entered.key()),
                  provision.holdsData(),
                  Optional.of(entered.result().claim()),
                  Optional.of(
                      new KineOptions(store.getSpec().verifiesCaOnly(), provision.replicas())),
                  exists);
            })
        .recover(
            StoreException.class,
            e ->
                duringOutage(
                    tenant, store, access, names, StoreLookup.unreachable(store, e.getMessage())));
  }

  /**
   * A tenant that has its credentials can be scaled and renewed while its store is unreachable. But
   * its pods are not sent to new endpoints until those have shown that they hold its data.
   */
  private MainStore duringOutage(
      Tenant tenant, DataStore store, StoreAccess access, StoreNames names, Verdict outage) {
    renewals.forget(ResourceID.fromResource(tenant.resource()));
    hold.requireDataNotMissing(tenant, store.getMetadata().getName());
    Optional<Map<TenantSecret, SecretData>> secrets = credentials.existing(tenant, access);
    if (secrets.isEmpty() || !hold.podsPointAt(tenant, access)) {
      throw new Blocked(outage);
    }
    return new MainStore(
        store,
        access.endpoints(),
        names,
        secrets.get(),
        /* holdsData= */ false,
        Optional.empty(),
        Optional.empty(),
        outage);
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

  private Result<StoreEntry.Entered<Served>> provision(
      CurrentTenant start,
      Tenant tenant,
      DataStore store,
      StoreConnection connection,
      StoreNames names) {
    TenantStorageState identity = tenant.storageState();
    String storeName = store.getMetadata().getName();
    Optional<Verdict> objection = seats.take(tenant.resource(), store);
    StoreAccess access = connection.access();
    boolean isNew = identity.recordedNames().isEmpty();
    SecretData token = credentials.token(tenant);
    // Restored from Kamaji, it has no status and no token, so its credentials show its title.
    boolean restored =
        isNew && tenant.adoption().time().isPresent() && credentials.mayOpen(tenant, names, access);
    Claim claim =
        StoreJobs.claim(identity, names, token, restored || StoreJobs.isUnclaimed(identity, token));
    String password = credentials.password(tenant, access.kind());

    StoreJobs.Application application =
        new StoreJobs.Application(
            claim,
            password,
            restored && access.capabilities().authenticatesByPassword(),
            // A manifest from Git has no annotations, but its Secrets show that it has had pods.
            !isNew
                || tenant.adoption().time().isPresent()
                || StorageLayout.readFrom(token).isPresent(),
            () -> leaseStoresOf(tenant));
    StoreEntry.Applicant applicant =
        new StoreEntry.Applicant(tenant, storeName, connection, objection);
    return Result.done(start)
        // Status counts as proof that a store has admitted the tenant, so a store that objects to
        // new tenants is named there only after it has shown that it knows this one.
        .reportIf(objection.isEmpty(), new Finding.Bound(store))
        .then(current -> poll(current, applicant, application))
        .thenAccept(
            entered -> {
              if (identity.migration().filter(move -> move.phase().isUnderWay()).isEmpty()) {
                leftClaims.markCopies(tenant, claim, entered.result().claim(), storeName);
              }
            });
  }

  private Result<StoreEntry.Entered<Served>> poll(
      CurrentTenant start, StoreEntry.Applicant applicant, StoreJobs.Application application) {
    Tenant tenant = applicant.tenant();
    try {
      return jobs.provision(applicant, application)
          .map(entered -> Result.done(start, entered))
          .orElseGet(() -> underWay(start, tenant, applicant.store()));
    } catch (NameRefusedException | UnusableDataException | Blocked e) {
      return Result.done(start)
          .reportIf(tenant.storageState().provisionedNames().isEmpty(), new Finding.Unbound())
          .then(current -> refused(current, applicant, e));
    }
  }

  private <T> Result<T> refused(
      CurrentTenant current, StoreEntry.Applicant applicant, RuntimeException cause) {
    Tenant tenant = applicant.tenant();
    if (cause instanceof Blocked blocked) {
      return Result.waitFor(current, blocked.verdict());
    }
    if (cause instanceof UnusableDataException unusable) {
      return hold.holdBack(
          current,
          tenant,
          applicant.store(),
          unusable,
          hold.podsPointAt(tenant, applicant.connection().access()));
    }
    String remedy =
        tenant.storageState().recordedNames().isEmpty()
            ? " For a new tenant, choose another dataStoreSchema and dataStoreUsername, or set"
                  + " neither."
            : "";
    return Result.waitFor(
        current,
        Verdict.no(
            "NameRefused",
            "In DataStore " + applicant.store() + ", " + cause.getMessage() + "." + remedy));
  }

  private List<StoreConnection> leaseStoresOf(Tenant tenant) {
    return tenant.spec().dataStoreOverrides().stream()
        .filter(override -> Text.given(override.resource()).orElse("").endsWith("/leases"))
        .flatMap(override -> Text.given(override.dataStore()).stream())
        .map(name -> stores.connect(stores.find(name)))
        .toList();
  }

  private StoreNames names(Tenant tenant, DataStoreSpec.Kind driver) {
    TenantStorageState identity = tenant.storageState();
    SecretData config = credentials.config(tenant);
    if (tenant.adoption().time().isPresent()
        && identity.recordedNames().isEmpty()
        && !config.has(StoreSecrets.SCHEMA)) {
      throw new Blocked(
          "SecretMissing",
          "This tenant comes from a backup of Kamaji's. Waiting for Secret %s, which names its data. To make a new tenant from the manifest, create it without metadata.finalizers."
              .formatted(TenantSecret.DATASTORE_CONFIG.nameFor(tenant.name())));
    }
    StoreNames names = StoreSecrets.names(identity, config, driver);
    Optional<String> objection =
        TenantStorageState.objectionToName(names.schema())
            .or(() -> TenantStorageState.objectionToName(names.user()));
    if (objection.isPresent() && identity.provisionedNames().isEmpty()) {
      throw new Blocked(
          "NameRefused",
          "The schema and the user named in Secret %s or in this tenant's annotations %s."
              .formatted(TenantSecret.DATASTORE_CONFIG.nameFor(tenant.name()), objection.get()));
    }
    return names;
  }
}
