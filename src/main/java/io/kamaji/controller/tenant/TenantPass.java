package io.kamaji.controller.tenant;

import static io.kamaji.model.condition.Stage.CertificatesReady;
import static io.kamaji.model.condition.Stage.ControlPlaneReady;
import static io.kamaji.model.condition.Stage.DataStoreReady;
import static io.kamaji.model.condition.Stage.EndpointReady;
import static io.kamaji.model.condition.Stage.TenantConfigured;

import com.google.common.collect.Comparators;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.operation.RestoreHold;
import io.kamaji.controller.tenant.operation.WatchExpiryStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Deadline;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.phase.CertificatePhase;
import io.kamaji.controller.tenant.phase.ControlPlanePhase;
import io.kamaji.controller.tenant.phase.EndpointPhase;
import io.kamaji.controller.tenant.phase.FleetPhase;
import io.kamaji.controller.tenant.phase.GuestPhase;
import io.kamaji.controller.tenant.phase.RotationPhase;
import io.kamaji.controller.tenant.phase.StoragePhase;
import io.kamaji.controller.tenant.phase.ValidationPhase;
import io.kamaji.controller.tenant.sleep.SleepStep;
import io.kamaji.controller.tenant.step.SharedAddressStep;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/** The phases of a pass over a tenant that is not being deleted, in their order. */
@Singleton
record TenantPass(
    ValidationPhase validation,
    StoragePhase storage,
    RestoreHold restore,
    EndpointPhase endpoint,
    CertificatePhase certificates,
    SleepStep sleep,
    ControlPlanePhase controlPlane,
    GuestPhase guest,
    SharedAddressStep sharedAddress,
    WatchExpiryStep watches,
    RotationPhase rotations,
    FleetPhase fleet,
    Caches caches,
    Clock clock) {
  /** The value of a complete pass is how long the tenant can be left alone. */
  Result<Duration> run(CurrentTenant start, TenantMode mode, Deadline deadline) {
    var valid = validation.run(start);
    var stored =
        valid.thenStage(
            DataStoreReady, deadline, tenant -> storage.run(tenant, mode, valid.value()));
    var notHeld = stored.then(tenant -> holdForRestore(tenant, mode, stored.value()));
    var exposed =
        notHeld.thenStage(EndpointReady, deadline, tenant -> endpoint.run(tenant, stored.value()));
    var keys =
        exposed.thenStage(
            CertificatesReady,
            deadline,
            tenant -> certificates.run(tenant, stored.value(), exposed.value()));
    var access = keys.thenApply(issued -> access(stored.value(), exposed.value(), issued));
    var awake =
        access.thenStage(
            ControlPlaneReady, deadline, tenant -> sleep.run(tenant, mode, access.value()));
    var pods =
        awake.thenStage(
            ControlPlaneReady,
            deadline,
            tenant ->
                controlPlane.run(
                    tenant,
                    awake.value().mode(),
                    stored.value(),
                    exposed.value().host(),
                    keys.value(),
                    access.value()));
    var configured =
        pods.thenStage(
            TenantConfigured, deadline, tenant -> guest.run(tenant, pods.value(), valid.value()));
    return configured
        .then(tenant -> fleet.run(tenant, pods.value(), configured.value().verdict()))
        .then(
            tenant ->
                sharedAddress.run(
                    tenant,
                    stored.value().tenant(),
                    exposed.value().routeObstacle(),
                    configured.value().agents()))
        .thenStage(
            ControlPlaneReady,
            deadline,
            tenant -> watches.run(tenant, pods.value().rollout(), pods.value().access()))
        .then(
            tenant ->
                rotations.run(
                    tenant, mode, keys.value(), pods.value(), configured.value().verdict().holds()))
        .thenApply(unused -> untilNextPass(stored.value(), keys.value(), awake.value()));
  }

  /** Ends the background work that the phases keep going for a tenant between passes. */
  void forget(ResourceID tenant) {
    storage.forget(tenant);
    endpoint.forget(tenant);
    sleep.forget(tenant);
    controlPlane.forget(tenant);
    guest.forget(tenant);
    fleet.forget(tenant);
    sharedAddress.forget(tenant);
    watches.forget(tenant);
    rotations.forget(tenant);
  }

  private Result<?> holdForRestore(
      CurrentTenant current, TenantMode mode, StoragePhase.Stored stored) {
    return restore.check(current, mode, stored.tenant(), stored.isProvisioned(), this::forget);
  }

  private TenantAccess access(
      StoragePhase.Stored stored, EndpointPhase.Exposed exposed, CertificatePhase.TenantKeys keys) {
    Tenant tenant = stored.tenant();
    return new TenantAccess(
        tenant,
        exposed.service(),
        caches.podsOf(tenant.resource()),
        exposed.endpoint(),
        keys.issued());
  }

  private Duration untilNextPass(
      StoragePhase.Stored stored, CertificatePhase.TenantKeys keys, SleepStep.Outcome sleep) {
    Duration next =
        stored.pollInterval().orElseGet(() -> certificates.untilRenewal(stored.tenant(), keys));
    // The time may have come during this very pass.
    Optional<Duration> forSleep =
        sleep
            .recheck()
            .map(
                time ->
                    Duration.ofMillis(
                        Math.max(0, clock.instant().until(time, ChronoUnit.MILLIS)) + 1));
    return Stream.concat(stored.untilCopyIsDue().stream(), forSleep.stream())
        .reduce(next, Comparators::min);
  }
}
