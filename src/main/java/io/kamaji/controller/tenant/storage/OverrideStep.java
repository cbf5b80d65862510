package io.kamaji.controller.tenant.storage;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.controller.shared.store.OverrideStores;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.storage.StorageStep.MainStore;
import io.kamaji.controller.tenant.storage.StoreAdmission.Candidate;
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
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.LayoutRules;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.model.validation.OverrideRules;
import io.kamaji.model.workload.StoreWiring;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Gives a tenant the same schema and user in each etcd of {@code spec.dataStoreOverrides}. */
@Singleton
public record OverrideStep(
    Caches caches,
    StoreLookup stores,
    StoreJobs jobs,
    StoreCredentials credentials,
    OverrideStores rules,
    StoreReservations reservations,
    DataGuard guard) {
  /**
   * The stores of the overrides, and which resource goes to which endpoints.
   *
   * @param outage that of a store which the pods use already, and which therefore stops no pass
   */
  public record Overrides(
      List<DataStore> stores, List<StoreWiring.EtcdOverride> routes, Optional<Verdict> outage) {}

  /** One entry of the spec, with the outage of its store if there is one. */
  private record Entry(String store, StoreWiring.EtcdOverride route, Optional<Verdict> outage) {}

  public Result<Overrides> ensure(CurrentTenant start, Tenant tenant, MainStore main) {
    OverrideRules.targets(tenant)
        .forEach(name -> rules.check(main.place().store(), stores.find(name)));
    Map<String, Verdict> objections = new HashMap<>();
    Set<String> admitted = new TreeSet<>();
    for (String name : OverrideRules.targets(tenant)) {
      reservations
          .reserve(tenant.resource(), stores.find(name))
          .ifPresentOrElse(objection -> objections.put(name, objection), () -> admitted.add(name));
    }
    Result<?> result =
        Result.done(start)
            .report(new Finding.AdmittedByOverrides(List.copyOf(admitted)))
            .thenWrite(current -> current.recordStores(OverrideRules.targets(tenant)));
    List<Entry> entries = new ArrayList<>();
    for (TenantSpec.DataStoreOverride override : tenant.spec().dataStoreOverrides()) {
      result =
          result
              .then(current -> ensureEntry(current, tenant, main, override, objections))
              .thenAccept(
                  entry -> {
                    entries.add(entry);
                    // A store that takes no new tenants may have shown that it knows this one.
                    if (entry.outage().isEmpty()) {
                      admitted.add(entry.store());
                    }
                  })
              .report(unused -> new Finding.AdmittedByOverrides(List.copyOf(admitted)));
    }
    if (main.claim().isPresent()) {
      result = result.then(DataGuard::release);
    }
    return result.thenApply(
        unused ->
            new Overrides(
                OverrideRules.targets(tenant).stream().map(stores::find).toList(),
                entries.stream().map(Entry::route).toList(),
                entries.stream().flatMap(entry -> entry.outage().stream()).findFirst()));
  }

  private Result<Entry> ensureEntry(
      CurrentTenant current,
      Tenant tenant,
      MainStore main,
      TenantSpec.DataStoreOverride override,
      Map<String, Verdict> objections) {
    String name = Text.given(override.dataStore()).orElseThrow();
    DataStore store = stores.find(name);
    StoreConnection connection = stores.connect(store);
    StoreWiring.EtcdOverride route =
        new StoreWiring.EtcdOverride(
            Text.given(override.resource()).orElseThrow(), connection.access().endpoints());
    Candidate candidate =
        new Candidate(tenant, name, connection, Optional.ofNullable(objections.get(name)));
    boolean inUse = isInUse(tenant, route);
    if (inUse && StorageStep.awaitsProbe(tenant, store)) {
      return Result.undecided(current);
    }
    Optional<Verdict> known = StoreLookup.outage(store);
    Result<Optional<Verdict>> provisioned =
        known.isPresent()
            ? Result.done(current, known)
            : provision(current, candidate, main, store, inUse);
    return provisioned.thenApply(
        outage -> {
          if (outage.isPresent()) {
            if (!inUse) {
              throw new Blocked(outage.get());
            }
            guard.requireDataNotMissing(tenant, name);
          }
          return new Entry(name, route, outage);
        });
  }

  /** The value is the store's outage, if the call has met one. */
  private Result<Optional<Verdict>> provision(
      CurrentTenant current, Candidate candidate, MainStore main, DataStore store, boolean inUse) {
    Tenant tenant = candidate.tenant();
    String name = candidate.store();
    // An adopted tenant may take over what Kamaji made for it here: the stores share a CA, so its
    // certificate opens that data in any case.
    Claim claim =
        StoreJobs.claim(
            tenant.storageState(),
            main.place().names(),
            credentials.token(tenant),
            tenant.adoption().time().isPresent());
    // Until a new etcd has authentication enabled, the tenant's API servers can write keys there
    // before its user exists. Such keys are the tenant's own.
    boolean ownLeftovers =
        main.claim().filter(StoredClaim::hasGeneratedSchema).isPresent()
            || MigrationRules.allowsCleanup(store, tenant.resource(), main.place().names());
    try {
      if (!jobs.provisionOverride(
          candidate,
          ownLeftovers ? claim.taking(Claim.Takes.LEFTOVERS) : claim,
          main.claim(),
          inUse,
          expectsData(tenant, name, candidate.connection()))) {
        return StorageStep.underWay(current, tenant, name);
      }
      return Result.done(current, Optional.empty());
    } catch (UnusableDataException e) {
      return guard.holdBack(current, tenant, name, e, /* dialled= */ true);
    } catch (NameRefusedException e) {
      throw StorageStep.nameRefused(name, e, "");
    } catch (StoreException e) {
      return Result.done(current, Optional.of(StoreLookup.unreachable(store, e.getMessage())));
    }
  }

  /**
   * Whether an empty schema would mean lost data. Events and leases do not count, because
   * Kubernetes makes them again.
   */
  private boolean expectsData(Tenant tenant, String store, StoreConnection connection) {
    List<HostPort> endpoints = connection.access().endpoints();
    return tenant.storageState().expectsData()
        && tenant.spec().dataStoreOverrides().stream()
            .filter(override -> store.equals(override.dataStore()))
            .flatMap(override -> Text.given(override.resource()).stream())
            .filter(resource -> !LayoutRules.isShortLived(resource))
            .anyMatch(
                resource -> isInUse(tenant, new StoreWiring.EtcdOverride(resource, endpoints)));
  }

  private boolean isInUse(Tenant tenant, StoreWiring.EtcdOverride route) {
    return caches.deployments.find(tenant.namespace(), tenant.name()).stream()
        .flatMap(
            deployment -> deployment.getSpec().getTemplate().getSpec().getContainers().stream())
        .flatMap(container -> container.getArgs().stream())
        .anyMatch(arg -> arg.contains(route.flag()));
  }
}
