package io.kamaji.model.datastore;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Selectors;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The choice of a DataStore for a tenant that names a selector.
 *
 * @param exclusion why a store is not for the tenant's namespace
 * @param load how many other tenants a store has or is about to have
 * @param refused why each store that was chosen before did not suit this tenant
 */
public record StoreChoice(
    LabelSelector selector,
    String namespace,
    Function<DataStore, Optional<Verdict>> exclusion,
    ToLongFunction<DataStore> load,
    Map<String, String> refused) {
  private static final String REASON = "NoDataStoreMatches";

  /** The healthy, open match with the fewest tenants. Throws {@link Blocked} if there is none. */
  public DataStore among(List<DataStore> stores) {
    List<DataStore> matches =
        stores.stream()
            .filter(store -> Selectors.matches(selector, store.getMetadata().getLabels()))
            .sorted(Comparator.comparing(StoreChoice::nameOf))
            .toList();
    if (matches.isEmpty()) {
      throw new Blocked(
          REASON,
          "No DataStore has the labels in spec.dataStoreSelector. The tenant goes on once one"
              + " does.");
    }
    Optional<DataStore> best =
        matches.stream()
            .filter(store -> objection(store).isEmpty())
            .min(Comparator.comparingLong(load).thenComparing(StoreChoice::nameOf));
    if (best.isPresent()) {
      return best.get();
    }
    String causes =
        matches.stream()
            .flatMap(store -> objection(store).stream())
            .collect(Collectors.joining("; "));
    throw new Blocked(
        REASON,
        "Waiting for a match of spec.dataStoreSelector that can take the tenant: " + causes + ".");
  }

  /** Why the store cannot take the tenant, whatever its labels. */
  Optional<String> objection(DataStore store) {
    String title = "DataStore " + nameOf(store) + " ";
    Optional<String> refusal = Optional.ofNullable(refused.get(nameOf(store)));
    return exclusion
        .apply(store)
        .or(() -> StoreCapacity.objection(store, () -> load.applyAsLong(store)))
        .map(Verdict::message)
        .or(() -> unfitness(store).map(unfitness -> title + unfitness))
        .or(() -> refusal.map(cause -> title + "does not suit it (" + cause + ")"));
  }

  private Optional<String> unfitness(DataStore store) {
    if (Annotations.isPaused(store)) {
      return Optional.of("is paused");
    }
    if (store.getStatus() == null
        || !store.getMetadata().getGeneration().equals(store.getStatus().observedGeneration())) {
      return Optional.of("has not been probed yet");
    }
    return unless(store, DataStoreStatus.VALIDATION, "is not valid")
        .or(() -> unless(store, DataStoreStatus.REACHABLE, "has not answered"))
        .or(() -> unless(store, DataStoreStatus.AUTH_ENABLED, "has auth off"))
        .or(() -> unless(store, DataStoreStatus.ALARM_FREE, "has an alarm"))
        .or(() -> unless(store, DataStoreStatus.WRITABLE, "takes no writes"))
        .or(
            () ->
                Conditions.isFalse(store.conditions(), DataStoreStatus.HAS_ROOM)
                    ? Optional.of("is nearly full")
                    : Optional.empty())
        .or(() -> new StoreIsolation(store).objectionToPlacing(namespace));
  }

  private static Optional<String> unless(DataStore store, String condition, String unfitness) {
    return Conditions.isTrue(store.conditions(), condition)
        ? Optional.empty()
        : Optional.of(unfitness);
  }

  private static String nameOf(DataStore store) {
    return store.getMetadata().getName();
  }
}
