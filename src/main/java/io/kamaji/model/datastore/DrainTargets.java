package io.kamaji.model.datastore;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DrainSpec;
import io.kamaji.api.datastore.SpaceStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.upkeep.SpaceReport;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.value.StoreUsage;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Chooses where a drain sends a tenant.
 *
 * @param tenants all that there are, with the moves that have been started
 * @param exclusion why a store is not for a namespace
 */
public record DrainTargets(
    DataStore source,
    List<DataStore> stores,
    List<TenantControlPlane> tenants,
    BiFunction<DataStore, String, Optional<Verdict>> exclusion) {

  /** A drain fills a target only this far, in percent of its quota. */
  private static final int FULLEST = 70;

  /** The suitable store with the fewest tenants. Throws {@link Blocked} if there is none. */
  public String choose(TenantControlPlane tenant) {
    TenantStorageState state = new TenantStorageState(tenant);
    List<DataStore> matches = stores.stream().filter(store -> matches(state, store)).toList();
    if (matches.isEmpty()) {
      String selectors = state.selector().isPresent() ? " and its spec.dataStoreSelector" : "";
      throw new Blocked("NoTarget", "no other DataStore matches spec.drain" + selectors);
    }
    Map<String, String> refused = new HashMap<>();
    matches.forEach(
        store -> misfit(state, store).ifPresent(cause -> refused.put(nameOf(store), cause)));
    String namespace = tenant.getMetadata().getNamespace();
    StoreChoice choice =
        new StoreChoice(
            new LabelSelector(),
            namespace,
            store -> exclusion.apply(store, namespace),
            store -> arrivingOrIn(store).count(),
            refused);
    List<String> objections =
        matches.stream().flatMap(store -> choice.objection(store).stream()).sorted().toList();
    if (objections.size() == matches.size()) {
      throw new Blocked("NoTarget", String.join("; ", objections));
    }
    return nameOf(choice.among(matches));
  }

  private boolean matches(TenantStorageState tenant, DataStore store) {
    DrainSpec drain = source.drain().orElseThrow();
    if (store.getSpec() == null || nameOf(store).equals(nameOf(source))) {
      return false;
    }
    Map<String, String> labels = store.getMetadata().getLabels();
    boolean named = drain.targets().isEmpty() || drain.targets().contains(nameOf(store));
    boolean selected =
        Selectors.matches(Selectors.checked("spec.drain.selector", drain.selector()), labels);
    // A change of driver must be asked for.
    boolean suited =
        !drain.targets().isEmpty()
            || drain.selector() != null
            || store.getSpec().driver() == source.getSpec().driver();
    return named
        && selected
        && suited
        && tenant.selector().map(own -> Selectors.matches(own, labels)).orElse(true);
  }

  /** The migration measures the tenant afresh. This only spares it a target that cannot do. */
  private Optional<String> misfit(TenantStorageState tenant, DataStore target) {
    try {
      MigrationRules.checkTarget(tenant, source, target);
    } catch (InvalidField e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
    long size = sizeOf(tenant.resource());
    SpaceStatus space = target.statusOrEmpty().space();
    // A store's only tenant has no ceiling until a second arrives.
    List<Long> sizes =
        Stream.concat(Stream.of(size), arrivingOrIn(target).map(DrainTargets::sizeOf)).toList();
    long ceiling =
        SpaceReport.ceiling(
                target.getSpec(), Optional.ofNullable(space).map(SpaceStatus::quota), sizes.size())
            .orElse(Long.MAX_VALUE);
    if (size > ceiling) {
      return Optional.of("it stores more than the ceiling there");
    }
    if (target.tenantCeiling().isEmpty() && Collections.max(sizes) > ceiling) {
      return Optional.of("it would bring in a ceiling that the tenant there is over");
    }
    if (space == null || space.quota() == null) {
      return Optional.empty();
    }
    long arriving =
        arrivingOrIn(target)
            .filter(other -> Migration.wantedTarget(other).isPresent())
            .mapToLong(DrainTargets::sizeOf)
            .sum();
    return space.inUse() + arriving + size > space.quota() / 100 * FULLEST
        ? Optional.of("it would use over " + FULLEST + "% of its quota")
        : Optional.empty();
  }

  private Stream<TenantControlPlane> arrivingOrIn(DataStore store) {
    return tenants.stream()
        .filter(tenant -> StoreCapacity.isAdmittedOrRequesting(tenant, nameOf(store)));
  }

  private static long sizeOf(TenantControlPlane tenant) {
    return Optional.ofNullable(tenant.statusOrEmpty().storage())
        .map(TenantStatus.Storage::usage)
        .map(StoreUsage::bytes)
        .orElse(0L);
  }

  private static String nameOf(DataStore store) {
    return store.getMetadata().getName();
  }
}
