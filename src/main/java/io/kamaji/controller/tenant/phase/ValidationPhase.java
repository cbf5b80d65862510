package io.kamaji.controller.tenant.phase;

import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.controller.tenant.deletion.DeletionEvidence;
import io.kamaji.controller.tenant.fleet.ClassStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.storage.DataGuard;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.StorageMeasurements;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.fleet.Protection;
import io.kamaji.model.status.Finding;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.validation.SharedAddressRules;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.workload.ComponentResources;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreUsage;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Adds the finalizer, records the tenant's history in annotations, binds its class, and validates
 * its spec.
 */
@Singleton
public record ValidationPhase(
    DeletionEvidence evidence,
    StorageMeasurements measurements,
    ClassStep tenantClass,
    Caches caches,
    Settings settings,
    Clock clock) {
  /**
   * A tenant whose spec is valid.
   *
   * @param usage a new measurement of its stored data, if there is one to report
   */
  public record Validated(Tenant tenant, Optional<StoreUsage> usage) {}

  public Result<Validated> run(CurrentTenant start) {
    Result<Optional<StoreUsage>> usage =
        Result.done(start)
            .thenWrite(evidence::whileActive)
            .thenWrite(DataGuard::ignoreApprovalFromCreation)
            .thenWrite(current -> current.record(history(current.resource())))
            .thenWrite(current -> current.remove(Finalizers.TENANT_SOOT, Annotations.SOOT))
            .then(current -> Result.done(current, measurements.usageToReport(current.resource())))
            .reportIfPresent(measured -> measured.map(Finding.Usage::new));
    return usage
        .then(tenantClass::ensure)
        .then(
            current -> {
              Tenant tenant = SpecRules.validate(current.resource(), settings.sharedAddress());
              SharedAddressRules.requireHost(tenant);
              ChangeRules.checkStorage(tenant.storageState(), tenant);
              return Result.done(current, new Validated(tenant, usage.value()));
            });
  }

  /** Recorded before any other step, because the pod or the status that proves it may not last. */
  private Map<String, String> history(TenantControlPlane resource) {
    Map<String, String> history = new HashMap<>();
    VersionRule.highestStarted(resource, caches.podsOf(resource))
        .ifPresent(version -> history.put(Annotations.HIGHEST_STARTED_VERSION, version.tag()));
    Function<TenantSecret, SecretData> secrets =
        secret -> CachedSecrets.data(caches, resource, secret);
    new Adoption(resource)
        .timeToRecord(() -> StoreSecrets.areKamajis(secrets), clock.instant())
        .ifPresent(time -> history.put(Annotations.ADOPTED, Conditions.timestamp(time)));
    if (!history.containsKey(Annotations.ADOPTED)
        && ComponentResources.hasDefaultRequests(resource)) {
      history.put(Annotations.DEFAULT_REQUESTS, "true");
    }
    Protection.toRecord(resource).ifPresent(names -> history.put(Annotations.PROTECTIONS, names));
    if (SharedAddress.beginsChange(resource)) {
      history.put(Annotations.AWAITING_AGENTS, "true");
    }
    if (!resource.hasFinalizer(Finalizers.TENANT)) {
      history.put(StoreAnnotations.OWN_FINALIZER, "true");
    }
    return history;
  }
}
