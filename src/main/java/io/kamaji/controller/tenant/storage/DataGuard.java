package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.step.GuestStep;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.UnusableDataException;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.OneTimeApproval;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a tenant's pods from serving data that is missing, that is only a stale copy, or that the
 * original of a restored tenant may still use. The user can overrule each case once.
 */
@Singleton
public record DataGuard(
    Caches caches, StoreCredentials credentials, GuestStep guests, TenantObjects objects) {
  /**
   * Stops the pods, and ends the pass with what the user can do.
   *
   * @param dialled whether the pods use the endpoints that the DataStore has now
   */
  <T> Result<T> holdBack(
      CurrentTenant current,
      Tenant tenant,
      String store,
      UnusableDataException cause,
      boolean dialled) {
    // If the DataStore was pointed at an empty server by mistake, the pods still serve the right
    // data from the old endpoints, and are left running.
    if (cause.fault() != UnusableDataException.Fault.MISSING || dialled) {
      deploymentOf(tenant).ifPresent(found -> stop(tenant, found));
    }
    return switch (cause.fault()) {
      case MISSING ->
          Result.waitFor(current.flag(StoreAnnotations.DATA_MISSING, true), missing(tenant, store));
      // Once nothing records this store, the next one that the spec names is tried as it is,
      // instead of becoming the target of a migration from the stale copy.
      case COPY ->
          Result.done(current.flag(Annotations.MIGRATING_FROM, false))
              .report(new Finding.Unbound())
              .thenWait(
                  Verdict.no(
                      "StaleCopy",
                      "DataStore %s holds only a copy of this tenant's data. Set spec.dataStore to %s; or, if that is lost, %s to go on from the copy."
                          .formatted(
                              store,
                              cause.liveIn().orElse("the DataStore that the tenant moved to"),
                              OneTimeApproval.SERVE_COPY.howToGive(tenant.resource()))));
      case ORIGINAL_MAY_RUN ->
          Result.waitFor(
              current,
              Verdict.no(
                  "WaitingForOriginal",
                  "This is a restored copy. It starts once no API server has renewed a lease in DataStore %s for %d seconds. If the original still runs, stop it; or %s to take its data regardless."
                      .formatted(
                          store,
                          LeaseRenewals.SILENCE.toSeconds(),
                          OneTimeApproval.TAKE_OVER.howToGive(tenant.resource()))));
    };
  }

  /**
   * A sleeping tenant renews no leases, so a restored copy may have taken its claim. It must then
   * not wake on the copy's data.
   */
  void forbidWaking(Tenant tenant) {
    deploymentOf(tenant)
        .filter(found -> new Rollout(found, List.of()).isWakeable())
        .ifPresent(found -> stop(tenant, found));
  }

  /** False while the pods use other endpoints than those that the DataStore has now. */
  boolean podsPointAt(Tenant tenant, StoreAccess access) {
    return access.capabilities().usesKine()
        ? credentials.pointAt(tenant, access)
        : deploymentOf(tenant).map(found -> dials(found, access.endpoints())).orElse(true);
  }

  /**
   * For when the store is unreachable: data that was last found missing still counts as missing.
   */
  void requireDataNotMissing(Tenant tenant, String store) {
    if (Annotations.isTrue(tenant.resource(), StoreAnnotations.DATA_MISSING)) {
      throw new Blocked(missing(tenant, store));
    }
  }

  /** For when the data may be served: every approval that the user gave has had its effect. */
  static Result<?> release(CurrentTenant start) {
    Result<?> result = Result.done(start.flag(StoreAnnotations.DATA_MISSING, false));
    for (OneTimeApproval approval : OneTimeApproval.pendingOn(result.tenant().resource())) {
      result = result.thenWrite(current -> current.flag(approval.usedAnnotation(), true));
    }
    return result;
  }

  /**
   * An approval to start empty that came with the manifest was not given for this loss of data, so
   * it is marked as used before the tenant's first status.
   */
  public static CurrentTenant ignoreApprovalFromCreation(CurrentTenant current) {
    return OneTimeApproval.isCreatedWithStartEmpty(current.resource())
        ? current.flag(OneTimeApproval.START_EMPTY.usedAnnotation(), true)
        : current;
  }

  /** An approval that the user has taken off the tenant can be given again. */
  static Result<?> forgetWithdrawnApprovals(CurrentTenant start) {
    Result<?> result = Result.done(start);
    for (OneTimeApproval approval : OneTimeApproval.values()) {
      result =
          result.thenWrite(
              current ->
                  approval.isGivenOn(current.resource())
                      ? current
                      : current.flag(approval.usedAnnotation(), false));
    }
    return result;
  }

  private static Verdict missing(Tenant tenant, String store) {
    return Verdict.no(
        "DataMissing",
        "DataStore %s has lost this tenant's data%s, or is the wrong one. Restore the store, or create a TenantRestore with spec.overwrite; or %s to go on without it."
            .formatted(
                store,
                tenant
                    .storageState()
                    .recordedNames()
                    .map(names -> " in schema \"" + names.schema() + "\"")
                    .orElse(""),
                OneTimeApproval.START_EMPTY.howToGive(tenant.resource())));
  }

  /**
   * Finds the Deployment by its label, because one that a backup tool has restored has no owner.
   */
  private Optional<Deployment> deploymentOf(Tenant tenant) {
    return caches
        .deployments
        .find(tenant.namespace(), tenant.name())
        .filter(found -> tenant.name().equals(found.getMetadata().getLabels().get(Labels.NAME)));
  }

  private static boolean dials(Deployment deployment, List<HostPort> endpoints) {
    return deployment.getSpec().getTemplate().getSpec().getContainers().stream()
        .flatMap(container -> container.getArgs().stream())
        .filter(arg -> arg.startsWith("--etcd-servers="))
        .map(arg -> List.of(arg.split("[=,]")))
        // All endpoints must be in the flag, since a new one may be a separate, empty etcd.
        .anyMatch(dialled -> endpoints.stream().map(HostPort::url).allMatch(dialled::contains));
  }

  private void stop(Tenant tenant, Deployment deployment) {
    guests.forget(ResourceID.fromResource(tenant.resource()));
    objects.scaleToZero(deployment, caches.deployments);
  }
}
