package io.kamaji.controller.tenant;

import static io.kamaji.model.condition.Stage.CertificatesReady;
import static io.kamaji.model.condition.Stage.ControlPlaneReady;
import static io.kamaji.model.condition.Stage.DataStoreReady;
import static io.kamaji.model.condition.Stage.EndpointReady;
import static io.kamaji.model.condition.Stage.TenantConfigured;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.operation.RestoreHold;
import io.kamaji.controller.tenant.operation.WatchExpiryStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Deadline;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.phase.CertificatePhase;
import io.kamaji.controller.tenant.phase.ControlPlanePhase;
import io.kamaji.controller.tenant.phase.EndpointPhase;
import io.kamaji.controller.tenant.phase.GuestPhase;
import io.kamaji.controller.tenant.phase.RotationPhase;
import io.kamaji.controller.tenant.phase.StoragePhase;
import io.kamaji.controller.tenant.phase.ValidationPhase;
import io.kamaji.model.operation.TenantMode;
import jakarta.inject.Singleton;
import java.time.Duration;

/** The phases of a pass over a tenant that is not being deleted, in their order. */
@Singleton
record TenantPass(
    ValidationPhase validation,
    StoragePhase storage,
    RestoreHold restore,
    EndpointPhase endpoint,
    CertificatePhase certificates,
    ControlPlanePhase controlPlane,
    GuestPhase guest,
    WatchExpiryStep watches,
    RotationPhase rotations) {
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
    var pods =
        keys.thenStage(
            ControlPlaneReady,
            deadline,
            tenant ->
                controlPlane.run(tenant, mode, stored.value(), exposed.value(), keys.value()));
    var configured =
        pods.thenStage(
            TenantConfigured, deadline, tenant -> guest.run(tenant, pods.value(), valid.value()));
    return configured
        .thenStage(
            ControlPlaneReady,
            deadline,
            tenant -> watches.run(tenant, pods.value().rollout(), pods.value().access()))
        .then(tenant -> rotations.run(tenant, mode, keys.value(), pods.value(), configured.value()))
        .thenApply(unused -> untilNextPass(stored.value(), keys.value()));
  }

  /** Ends the background work that the phases keep going for a tenant between passes. */
  void forget(ResourceID tenant) {
    storage.forget(tenant);
    endpoint.forget(tenant);
    controlPlane.forget(tenant);
    guest.forget(tenant);
    watches.forget(tenant);
    rotations.forget(tenant);
  }

  private Result<?> holdForRestore(
      CurrentTenant current, TenantMode mode, StoragePhase.Stored stored) {
    return restore.check(current, mode, stored.tenant(), stored.isProvisioned(), this::forget);
  }

  private Duration untilNextPass(StoragePhase.Stored stored, CertificatePhase.TenantKeys keys) {
    Duration next =
        stored.pollInterval().orElseGet(() -> certificates.untilRenewal(stored.tenant(), keys));
    return stored.untilCopyIsDue().filter(sooner -> sooner.compareTo(next) < 0).orElse(next);
  }
}
