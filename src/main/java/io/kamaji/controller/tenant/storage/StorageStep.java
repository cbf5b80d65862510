package io.kamaji.controller.tenant.storage;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.pass.Undecided;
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
import io.kamaji.model.status.Findings;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.workload.KineOptions;
import io.kamaji.model.workload.StoreWiring;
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
  public record Provisioned(
      DataStore store,
      List<HostPort> endpoints,
      StoreNames names,
      Map<TenantSecret, SecretData> secrets,
      boolean holdsData,
      Optional<StoredClaim> claim,
      Optional<KineOptions> kineOptions,
      Verdict verdict) {
    public StoreWiring wiring(
        List<StoreWiring.EtcdOverride> overrides, String kineImage, KineOptions inUse) {
      return new StoreWiring(
          store.getMetadata().getName(),
          store.getSpec().driver(),
          endpoints,
          names.schema(),
          overrides,
          kineImage,
          kineOptions.orElse(inUse));
    }
  }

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
  private final DataHold hold;
  private final RetainedClaims leftClaims;
  private final LeaseRenewals renewals;

  StorageStep(
      StoreLookup stores,
      StoreJobs jobs,
      StoreCredentials credentials,
      StoreReservations seats,
      DataHold hold,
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
  public Provisioned ensure(Progress progress, Tenant tenant, boolean fenced) {
    hold.forgetWithdrawnOrders(progress);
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
      return new Provisioned(
          store,
          access.endpoints(),
          names,
          credentials
              .existing(tenant, access)
              .orElseThrow(
                  () ->
                      new Blocked(
                          "SecretMissing",
                          "A Secret for the DataStore is missing. It is made again when the"
                              + " migration ends.")),
          true,
          Optional.empty(),
          Optional.empty(),
          exists);
    }
    awaitFirstAnswer(tenant, store);
    Optional<Verdict> outage = StoreLookup.outage(store);
    if (outage.isEmpty()) {
      try {
        StoreEntry.Entered<Served> entered = provision(progress, tenant, store, connection, names);
        Served served = entered.result();
        Provision provision = served.provision();
        return new Provisioned(
            store,
            access.endpoints(),
            names,
            credentials.ensure(tenant, names, access, provision.login(), entered.key()),
            provision.holdsData(),
            Optional.of(served.claim()),
            Optional.of(new KineOptions(store.getSpec().verifiesCaOnly(), provision.replicas())),
            exists);
      } catch (StoreException e) {
        outage = Optional.of(StoreLookup.unreachable(store, e.getMessage()));
      }
    }
    renewals.forget(ResourceID.fromResource(tenant.resource()));
    hold.requireNotImposed(tenant, storeName);
    // A tenant that has its credentials can be scaled and renewed while the store is out of reach.
    // Its pods are not sent to new endpoints until those have shown that they hold its data.
    Verdict waiting = outage.orElseThrow();
    return new Provisioned(
        store,
        access.endpoints(),
        names,
        credentials
            .existing(tenant, access)
            .filter(unused -> hold.podsPointAt(tenant, access))
            .orElseThrow(() -> new Blocked(waiting)),
        false,
        Optional.empty(),
        Optional.empty(),
        waiting);
  }

  /** Without this, each edit of a DataStore would rewrite the status of all its tenants twice. */
  static void awaitFirstAnswer(Tenant tenant, DataStore store) {
    boolean wasReady =
        Stage.DataStoreReady.of(tenant.resource())
            .map(Verdict::of)
            .filter(Verdict::holds)
            .isPresent();
    if (wasReady && StoreLookup.isBeingProbed(store)) {
      throw new Undecided();
    }
  }

  /** Ends a pass whose call to a store has not returned. */
  static RuntimeException underWay(Tenant tenant, String store) {
    return Stage.DataStoreReady.of(tenant.resource()).isPresent()
            || tenant.adoption().hasKamajisStatus()
        ? new Undecided()
        : new Blocked("Provisioning", "Creating the schema and user in DataStore " + store + ".");
  }

  private StoreEntry.Entered<Served> provision(
      Progress progress,
      Tenant tenant,
      DataStore store,
      StoreConnection connection,
      StoreNames names) {
    Findings findings = progress.findings();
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
    // Status records that a store has taken the tenant, so one that objects must first show that it
    // knows it.
    if (objection.isEmpty()) {
      findings.boundTo(store);
    }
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
    Optional<StoreEntry.Entered<Served>> done;
    try {
      done =
          jobs.provision(
              new StoreEntry.Applicant(tenant, storeName, connection, objection), application);
    } catch (NameRefusedException | UnusableDataException | Blocked e) {
      if (identity.provisionedNames().isEmpty()) {
        findings.unbound();
      }
      if (e instanceof Blocked refusal) {
        throw refusal;
      }
      if (e instanceof UnusableDataException unusable) {
        throw hold.impose(progress, tenant, storeName, unusable, hold.podsPointAt(tenant, access));
      }
      String remedy =
          isNew
              ? " For a new tenant, choose another dataStoreSchema and dataStoreUsername, or set"
                  + " neither."
              : "";
      throw new Blocked(
          "NameRefused", "In DataStore " + storeName + ", " + e.getMessage() + "." + remedy);
    }
    StoreEntry.Entered<Served> entered = done.orElseThrow(() -> underWay(tenant, storeName));

    if (identity.migration().filter(move -> move.phase().isUnderWay()).isEmpty()) {
      leftClaims.markCopies(tenant, claim, entered.result().claim(), storeName);
    }
    return entered;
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
