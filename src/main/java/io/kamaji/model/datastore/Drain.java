package io.kamaji.model.datastore;

import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DrainStatus;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.GoDuration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The state of a store's drain, which is read from its tenants alone.
 *
 * @param tenants all that there are
 */
public record Drain(DataStore store, List<TenantControlPlane> tenants, Instant now) {

  public static final String FAILED = "DrainFailed";
  public static final String BLOCKED = "DrainBlocked";

  public record Progress(DrainStatus status, Verdict verdict) {}

  /** The tenants to move next, in their order. Those that are asleep go first, as a trial. */
  public List<TenantControlPlane> queue() {
    return tenants.stream()
        .filter(tenant -> usesStore(tenant) && !isMoving(tenant))
        .sorted(
            Comparator.comparing(
                    (TenantControlPlane tenant) ->
                        !tenant.statusOrEmpty().state().equals(Optional.of(TenantState.Sleeping)))
                .thenComparing(Drain::keyOf))
        .toList();
  }

  /** Whether another move may start. None does after a failure, whose cause may hit the next. */
  public boolean hasFreeSlot() {
    return failure().isEmpty() && moving().size() < store.drain().orElseThrow().concurrency();
  }

  /**
   * The drain's status and condition.
   *
   * @param obstacles why tenants in the queue could not be started, one sentence for each
   */
  public Progress progress(List<String> obstacles) {
    String since =
        Optional.ofNullable(store.statusOrEmpty().drain())
            .map(DrainStatus::since)
            .orElse(Conditions.timestamp(now));
    List<TenantControlPlane> moving = moving();
    int remaining = queue().size() + moving.size();
    long moved =
        tenants.stream()
            .filter(tenant -> !isMoving(tenant))
            .flatMap(tenant -> lastMoveAway(tenant).stream())
            .filter(move -> move.phase() == MigrationStatus.Phase.Completed)
            .filter(move -> move.status().since().compareTo(since) >= 0)
            .count();
    long copies =
        tenants.stream()
            .filter(tenant -> new TenantStorageState(tenant).formerStores().contains(name()))
            .count();
    List<String> names = moving.stream().map(Drain::keyOf).sorted().toList();
    return new Progress(
        new DrainStatus(since, (int) moved, remaining, names, (int) copies),
        verdict(remaining, moving, obstacles));
  }

  /** When the copy of a tenant that has left this store is to go, if a drain has ordered that. */
  public static Optional<Instant> removalTime(DataStore store, TenantControlPlane tenant) {
    DrainStatus progress = store.statusOrEmpty().drain();
    if (progress == null) {
      return Optional.empty();
    }
    Instant start =
        Stream.concat(
                Stream.of(progress.since()),
                Migration.of(tenant).map(move -> move.status().since()).stream())
            .map(Instant::parse)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return store
        .drain()
        .flatMap(drain -> GoDuration.parse(drain.removeCopiesAfter()))
        .map(start::plus);
  }

  private Verdict verdict(int remaining, List<TenantControlPlane> moving, List<String> obstacles) {
    Optional<Migration> failed = failure();
    if (failed.isPresent()) {
      return Verdict.no(
          FAILED,
          "The move of tenant %s has failed, so no other starts: %s. Give that tenant's annotation %s a new value to try again, or remove spec.drain."
              .formatted(
                  keyOf(failed.get().tenant()),
                  failed.get().status().failure(),
                  Annotations.RETRY_MIGRATION));
    }
    if (remaining == 0) {
      return Verdict.yes("Drained", "No tenant uses the store.");
    }
    List<String> waits = moving.stream().flatMap(tenant -> waitOf(tenant).stream()).toList();
    return waits.size() < moving.size() || (waits.isEmpty() && obstacles.isEmpty())
        ? Verdict.no("Draining", "Tenants are moving; status.drain has the progress.")
        : Verdict.no(
            BLOCKED,
            Stream.concat(waits.stream(), obstacles.stream()).collect(Collectors.joining(" ")));
  }

  private static Optional<String> waitOf(TenantControlPlane tenant) {
    Optional<String> cause =
        Annotations.isPaused(tenant)
            ? Optional.of("It is paused.")
            : Stage.DataStoreReady.of(tenant)
                .map(Verdict::of)
                .filter(verdict -> !verdict.holds() && !verdict.reason().equals(Migration.REASON))
                .map(Verdict::message);
    return cause.map(found -> "Tenant " + keyOf(tenant) + ": " + found);
  }

  private Optional<Migration> failure() {
    return tenants.stream()
        .flatMap(tenant -> lastMoveAway(tenant).stream())
        .filter(Migration::awaitsRetry)
        .min(Comparator.comparing(move -> keyOf(move.tenant())));
  }

  private List<TenantControlPlane> moving() {
    return tenants.stream().filter(this::isMoving).toList();
  }

  private boolean isMoving(TenantControlPlane tenant) {
    if (new TenantStorageState(tenant).boundStore().equals(Optional.of(name()))) {
      return Migration.wantedTarget(tenant).isPresent();
    }
    return lastMoveAway(tenant).filter(move -> move.phase().isUnderWay()).isPresent();
  }

  private boolean usesStore(TenantControlPlane tenant) {
    return new TenantStorageState(tenant).requiredStores().contains(name());
  }

  private Optional<Migration> lastMoveAway(TenantControlPlane tenant) {
    return Migration.of(tenant).filter(move -> move.status().source().equals(name()));
  }

  private String name() {
    return store.getMetadata().getName();
  }

  private static String keyOf(TenantControlPlane tenant) {
    return tenant.getMetadata().getNamespace() + "/" + tenant.getMetadata().getName();
  }
}
