package io.kamaji.controller.tenant.phase;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.operation.MigrationStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.storage.CopyRemoval;
import io.kamaji.controller.tenant.storage.LayoutStep;
import io.kamaji.controller.tenant.storage.OverrideStep;
import io.kamaji.controller.tenant.storage.PlacementStep;
import io.kamaji.controller.tenant.storage.StorageStep;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreOutage;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives the tenant its place in each of its stores, and advances a migration between them. It comes
 * before the other phases so that a tenant that is refused costs no keys and no load balancer.
 */
@Singleton
public record StoragePhase(
    PlacementStep placementStep,
    MigrationStep migrationStep,
    StorageStep storageStep,
    LayoutStep layoutStep,
    OverrideStep overrideStep,
    CopyRemoval copies) {
  /**
   * Where the tenant's data is.
   *
   * @param tenant with its store chosen and the order of its IP families settled
   * @param verdict that of the DataStoreReady condition
   */
  public record Stored(
      Tenant tenant,
      StorageStep.MainStore main,
      OverrideStep.Overrides overrides,
      MigrationStep.State migration,
      Optional<Duration> untilCopyIsDue,
      Verdict verdict) {
    /** Whether the schema and the user are known to exist in the main store. */
    public boolean isProvisioned() {
      return main.verdict().holds();
    }

    /** Present while the phase waits for something that sends no event. */
    public Optional<Duration> pollInterval() {
      return migration.pollInterval();
    }
  }

  public Result<Stored> run(CurrentTenant start, TenantMode mode, ValidationPhase.Validated valid) {
    var placed = placementStep.ensure(start, valid.tenant());
    var migration = placed.then(current -> migrationStep.advance(current, placed.value(), mode));
    var main =
        migration.then(
            current -> storageStep.ensure(current, placed.value(), migration.value().isFenced()));
    var tenant = main.then(current -> layoutStep.ensure(current, placed.value(), main.value()));
    var overrides =
        tenant.then(current -> overrideStep.ensure(current, tenant.value(), main.value()));
    var copyDue = overrides.then(current -> copies.run(current, tenant.value(), main.value()));
    return copyDue
        .then(current -> judge(current, mode, main.value(), overrides.value(), migration.value()))
        .report(verdict -> new Finding.StageVerdict(Stage.DataStoreReady, verdict))
        .thenApply(
            verdict ->
                new Stored(
                    tenant.value(),
                    main.value(),
                    overrides.value(),
                    migration.value(),
                    copyDue.value(),
                    verdict));
  }

  public void forget(ResourceID tenant) {
    migrationStep.forget(tenant);
    copies.forget(tenant);
  }

  private static Result<Verdict> judge(
      CurrentTenant current,
      TenantMode mode,
      StorageStep.MainStore main,
      OverrideStep.Overrides overrides,
      MigrationStep.State migration) {
    Optional<Verdict> migrating = main.verdict().holds() ? migration.verdict() : Optional.empty();
    // A store that refuses writes matters only to a tenant with pods, and must not hold up the
    // restore or the migration that may be the remedy.
    if (mode.pods() > 0 && mode.activity() != TenantMode.Activity.MIGRATING) {
      Optional<Verdict> refusesWrites =
          StoreOutage.among(
              Stream.concat(Stream.of(main.place().store()), overrides.stores().stream()).toList(),
              current.resource(),
              migrating);
      if (refusesWrites.isPresent()) {
        return Result.done(current, refusesWrites.get());
      }
    }
    Verdict verdict = migrating.or(overrides::outage).orElse(main.verdict());
    return Result.done(current, verdict)
        .reportIf(
            migration.verdict().isEmpty() && !verdict.holds(), new Finding.StoreUnreachable());
  }
}
