package io.kamaji.controller.tenant.storage;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.controller.shared.store.OverrideStores;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.UnusableDataException;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.LayoutRules;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.model.validation.OverrideRules;
import io.kamaji.model.workload.StoreWiring;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Gives a tenant the same schema and user in each etcd that its overrides name. */
@Singleton
public final class OverrideStep {
  /**
   * Where the resources go.
   *
   * @param outage of a store that the pods use already, so that the pass can go on
   */
  public record Provisioned(
      List<DataStore> stores, List<StoreWiring.EtcdOverride> detours, Optional<Verdict> outage) {}

  private final Caches caches;
  private final StoreLookup stores;
  private final StoreJobs jobs;
  private final StoreCredentials credentials;
  private final OverrideStores rules;
  private final StoreReservations seats;
  private final DataHold hold;

  OverrideStep(
      Caches caches,
      StoreLookup stores,
      StoreJobs jobs,
      StoreCredentials credentials,
      OverrideStores rules,
      StoreReservations seats,
      DataHold hold) {
    this.hold = hold;
    this.caches = caches;
    this.stores = stores;
    this.jobs = jobs;
    this.credentials = credentials;
    this.rules = rules;
    this.seats = seats;
  }

  /** {@code record} must note the stores on the tenant, so that its deletion finds them. */
  public Provisioned ensure(
      Progress progress,
      Tenant tenant,
      StorageStep.Provisioned own,
      Consumer<List<String>> record) {
    List<StoreWiring.EtcdOverride> detours = new ArrayList<>();
    Optional<Verdict> outage = Optional.empty();
    OverrideRules.targets(tenant).forEach(name -> rules.check(own.store(), stores.find(name)));
    Map<String, Verdict> objections = new HashMap<>();
    Set<String> seated = new TreeSet<>();
    for (String name : OverrideRules.targets(tenant)) {
      seats
          .take(tenant.resource(), stores.find(name))
          .ifPresentOrElse(objection -> objections.put(name, objection), () -> seated.add(name));
    }
    progress.findings().seatedIn(List.copyOf(seated));
    record.accept(OverrideRules.targets(tenant));
    for (TenantSpec.DataStoreOverride override : tenant.spec().dataStoreOverrides()) {
      DataStore store = stores.find(Text.given(override.dataStore()).orElseThrow());
      StoreConnection connection = stores.connect(store);
      StoreWiring.EtcdOverride detour =
          new StoreWiring.EtcdOverride(
              Text.given(override.resource()).orElseThrow(), connection.access().endpoints());
      String name = store.getMetadata().getName();
      StoreEntry.Applicant applicant =
          new StoreEntry.Applicant(
              tenant, name, connection, Optional.ofNullable(objections.get(name)));
      boolean inUse = isInUse(tenant, detour);
      if (inUse) {
        StorageStep.awaitFirstAnswer(tenant, store);
      }
      Optional<Verdict> waiting =
          StoreLookup.outage(store).or(() -> provision(progress, applicant, own, store, inUse));
      if (waiting.isPresent() && !inUse) {
        throw new Blocked(waiting.get());
      }
      if (waiting.isPresent()) {
        hold.requireNotImposed(tenant, name);
      } else if (seated.add(name)) {
        // The store takes no new tenant, but has shown that it has had the tenant before.
        progress.findings().seatedIn(List.copyOf(seated));
      }
      outage = outage.isPresent() ? outage : waiting;
      detours.add(detour);
    }
    if (own.claim().isPresent()) {
      hold.lift(progress);
    }
    return new Provisioned(
        OverrideRules.targets(tenant).stream().map(stores::find).toList(), detours, outage);
  }

  private Optional<Verdict> provision(
      Progress progress,
      StoreEntry.Applicant applicant,
      StorageStep.Provisioned own,
      DataStore store,
      boolean inUse) {
    Tenant tenant = applicant.tenant();
    String name = applicant.store();
    // The stores share a CA, so the tenant's certificate opens what Kamaji made there in any case.
    Claim claim =
        StoreJobs.claim(
            tenant.storageState(),
            own.names(),
            credentials.token(tenant),
            tenant.adoption().time().isPresent());
    // Until a new etcd has auth on, the tenant's API servers can write keys with no user.
    boolean ownLeftovers =
        own.claim().filter(StoredClaim::hasGeneratedSchema).isPresent()
            || MigrationRules.allowsCleanup(store, tenant.resource(), own.names());
    try {
      if (!jobs.provisionOverride(
          applicant,
          ownLeftovers ? claim.taking(Claim.Takes.LEFTOVERS) : claim,
          own.claim(),
          inUse,
          expectsData(tenant, name, applicant.connection()))) {
        throw StorageStep.underWay(tenant, name);
      }
      return Optional.empty();
    } catch (UnusableDataException e) {
      throw hold.impose(progress, tenant, name, e, true);
    } catch (NameRefusedException e) {
      throw new Blocked("NameRefused", "In DataStore " + name + ", " + e.getMessage() + ".");
    } catch (StoreException e) {
      return Optional.of(StoreLookup.unreachable(store, e.getMessage()));
    }
  }

  /** Events and leases are made again, so only other resources are missed. */
  private boolean expectsData(Tenant tenant, String store, StoreConnection connection) {
    return tenant.storageState().expectsData()
        && tenant.spec().dataStoreOverrides().stream()
            .filter(override -> store.equals(override.dataStore()))
            .flatMap(override -> Text.given(override.resource()).stream())
            .filter(resource -> !LayoutRules.isShortLived(resource))
            .anyMatch(
                resource ->
                    isInUse(
                        tenant,
                        new StoreWiring.EtcdOverride(resource, connection.access().endpoints())));
  }

  private boolean isInUse(Tenant tenant, StoreWiring.EtcdOverride detour) {
    return caches.deployments.find(tenant.namespace(), tenant.name()).stream()
        .flatMap(
            deployment -> deployment.getSpec().getTemplate().getSpec().getContainers().stream())
        .flatMap(container -> container.getArgs().stream())
        .anyMatch(arg -> arg.contains(detour.flag()));
  }
}
