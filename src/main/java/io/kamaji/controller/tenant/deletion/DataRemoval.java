package io.kamaji.controller.tenant.deletion;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.DriverCapabilities;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.storage.RetainedRecords;
import io.kamaji.controller.tenant.storage.StoreJobs;
import io.kamaji.controller.tenant.storage.StoreLookup;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.deletion.DeletionCause;
import io.kamaji.model.storage.RetainedData;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Removes or retains a deleted tenant's data in each of its stores, in parallel. */
@Singleton
record DataRemoval(
    Caches caches,
    StoreLookup stores,
    StoreJobs jobs,
    RetainedRecords records,
    ResourceWriter writer) {
  /** The outcome for one store. If both are empty, nothing of the tenant's is left in it. */
  private record Outcome(Optional<Verdict> waiting, Optional<RetainedData.Place> left) {
    static final Outcome CLEAN = new Outcome(Optional.empty(), Optional.empty());

    static Outcome waitFor(Verdict verdict) {
      return new Outcome(Optional.of(verdict), Optional.empty());
    }

    static Outcome leave(RetainedData.Place place) {
      return new Outcome(Optional.empty(), Optional.of(place));
    }
  }

  private static final String WORKING = "Deleting";

  /**
   * Returns what the deletion waits for, or empty once every store is finished with and any data
   * that stays is recorded.
   */
  Optional<Verdict> run(
      TenantStorageState state, DeletionCause deletion, SecretData config, SecretData token) {
    TenantControlPlane tenant = state.resource();
    List<String> storeNames = storesOf(state, token);
    DataStoreSpec.Kind driver =
        stores
            .nameOf(state)
            .flatMap(caches::dataStore)
            .map(DataStore::getSpec)
            .map(DataStoreSpec::driver)
            .orElse(DriverCapabilities.DEFAULT_DRIVER);
    StoreNames names = StoreSecrets.names(state, config, driver);
    List<String> foreign = new ArrayList<>();
    List<Outcome> outcomes =
        storeNames.stream()
            .map(store -> removeFrom(state, deletion, store, config, token, foreign::add))
            .toList();

    // A wait that needs the user's help is reported before one that only needs time.
    Optional<Verdict> waiting =
        outcomes.stream()
            .flatMap(outcome -> outcome.waiting().stream())
            .min(Comparator.comparing(verdict -> verdict.reason().equals(WORKING)));
    if (waiting.isPresent()) {
      return waiting;
    }
    if (!foreign.isEmpty() && state.recordedNames().isPresent()) {
      writer.event(
          tenant,
          true,
          "DataKept",
          "The schema and user are not provably this tenant's, so nothing was removed from"
              + " DataStore "
              + String.join(", ", foreign)
              + ".");
    }
    List<RetainedData.Place> left =
        outcomes.stream().flatMap(outcome -> outcome.left().stream()).toList();
    boolean retained =
        deletion.retains()
            || left.stream().anyMatch(place -> place.fate() == RetainedData.Fate.Retained);
    if (retained && state.recordedNames().isPresent()) {
      records.keepKeys(tenant);
    } else {
      records.dropKeys(tenant);
    }
    if (!left.isEmpty()) {
      records.report(tenant, names, left);
    }
    return Optional.empty();
  }

  /**
   * The stores that may hold the tenant's data. Each is recorded on the tenant before it is written
   * to, except the first main store.
   */
  private List<String> storesOf(TenantStorageState state, SecretData token) {
    // Status may not name that store yet, but the token is made just before the first call to it.
    boolean mayHaveCalled = state.recordedNames().isPresent() || token.has(StoreSecrets.TOKEN);
    Optional<String> main = state.mainStoreWithData();
    if (main.isEmpty() && mayHaveCalled) {
      main = stores.nameOf(state).filter(name -> caches.dataStore(name).isPresent());
    }
    return Stream.of(
            main.stream(),
            state.otherClaimedStores().stream(),
            state.requiredStores().stream().filter(name -> caches.dataStore(name).isPresent()))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private Outcome removeFrom(
      TenantStorageState state,
      DeletionCause deletion,
      String name,
      SecretData config,
      SecretData token,
      Consumer<String> foreign) {
    Optional<DataStore> found = caches.dataStore(name);
    if (found.isEmpty()) {
      if (state.requiredStores().contains(name)) {
        String message = "DataStore " + name + " does not exist.";
        return stuck(state, name, Verdict.no("DataStoreNotFound", message));
      }
      String cause = "It held only a copy, and its DataStore had been deleted.";
      return leave(name, RetainedData.Fate.Unknown, cause);
    }
    DataStore store = found.get();
    // No call is queued for an unreachable store: behind one that hangs, it would delay even a
    // deletion that abandons the data.
    if (Conditions.isFalse(store.conditions(), DataStoreStatus.REACHABLE)) {
      return stuck(state, name, StoreLookup.outage(store).orElseThrow());
    }
    boolean retains = deletion.retains();
    Optional<ClaimedSchema.Ending> ending;
    try {
      StoreConnection connection = stores.connectOrLastValid(store);
      StoreNames names = StoreSecrets.names(state, config, connection.access().kind());
      ending = jobs.remove(state, name, connection, names, token, retains);
    } catch (Blocked invalid) {
      return stuck(state, name, invalid.verdict());
    } catch (StoreException e) {
      return stuck(state, name, StoreLookup.unreachable(store, e.getMessage()));
    }
    if (ending.isEmpty()) {
      return Outcome.waitFor(
          Verdict.no(
              WORKING,
              "Removing the tenant's %s from DataStore %s."
                  .formatted(retains ? "access" : "data", name)));
    }
    return switch (ending.get()) {
      case Removed -> Outcome.CLEAN;
      case Retained -> leave(name, RetainedData.Fate.Retained, deletion.explanation());
      case LeftToOriginal ->
          leave(
              name,
              RetainedData.Fate.Retained,
              "The tenant was a restored copy, and its original may still need the data. To destroy it, bring the tenant back, give it the annotation %s with its new UID, and delete it."
                  .formatted(StoreAnnotations.TAKE_OVER));
      case Foreign -> {
        foreign.accept(name);
        yield Outcome.CLEAN;
      }
    };
  }

  private Outcome stuck(TenantStorageState state, String store, Verdict cause) {
    return Annotations.isTrue(state.resource(), Annotations.ABANDON_DATA)
        ? leave(store, RetainedData.Fate.Abandoned, cause.message())
        // The remedy comes first, because a long message is truncated.
        : Outcome.waitFor(
            Verdict.no(
                cause.reason(),
                "Deletion cannot finish; to leave the data and the user in the store, annotate the tenant %s=true. %s"
                    .formatted(Annotations.ABANDON_DATA, cause.message())));
  }

  private Outcome leave(String store, RetainedData.Fate fate, String cause) {
    List<String> endpoints =
        caches
            .dataStore(store)
            .map(DataStore::getSpec)
            .map(DataStoreSpec::endpoints)
            .orElse(List.of());
    return Outcome.leave(new RetainedData.Place(store, endpoints, fate, cause));
  }
}
