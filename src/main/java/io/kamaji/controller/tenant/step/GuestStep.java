package io.kamaji.controller.tenant.step;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.GuestOutcome;
import io.kamaji.guest.GuestSessions;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.guest.CoreDns;
import io.kamaji.model.guest.GuestObjects;
import io.kamaji.model.guest.KubernetesEndpoints;
import io.kamaji.model.guest.WriteLimits;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tunnel.TunnelAgent;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.ReadyPods;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/**
 * Hands the objects that belong inside a tenant cluster to that tenant's session, which writes and
 * repairs them between passes, and turns the session's outcome into a verdict.
 */
@Singleton
public final class GuestStep {
  private static final String ADMIN_RIGHTS = "/admin-rights";

  private final GuestSessions guests;
  private final TenantWakeups wakeups;
  private final WebhookAuthority authority;
  private final HostPort webhook;

  GuestStep(
      GuestSessions guests, TenantWakeups wakeups, WebhookAuthority authority, Settings settings) {
    this.guests = guests;
    this.wakeups = wakeups;
    this.authority = authority;
    this.webhook =
        new HostPort(settings.webhook().serviceName() + "." + settings.namespace() + ".svc", 443);
  }

  /** The condition TenantConfigured, and the agents of a shared address once they are known. */
  public record Configured(Verdict verdict, Optional<ReadyPods> agents) {
    static Configured not(String reason, String message) {
      return new Configured(Verdict.no(reason, message), Optional.empty());
    }
  }

  public Result<Configured> ensure(
      CurrentTenant current,
      Tenant tenant,
      Rollout rollout,
      TenantAccess access,
      AdvertisedHost host,
      List<HostPort> storeEndpoints,
      boolean overQuota) {
    ResourceID id = current.id();
    if (!rollout.isServing()) {
      forget(id);
      return Result.done(
          current,
          Configured.not(
              Stage.WAITING_FOR_PODS,
              "Nothing can be written inside the tenant until a pod is ready."));
    }
    // During an upgrade, kube-proxy and joining kubelets stay at the old version, because they must
    // not be newer than the oldest API server.
    Tenant running = rollout.isComplete() ? tenant : tenant.asInstalled();
    GuestPlan plan =
        GuestObjects.joined(
            GuestObjects.plan(
                running,
                access.endpoint(),
                access.issued().ca().bundle(),
                storeEndpoints,
                new WriteLimits.Callback(webhook, authority.bundle()),
                overQuota),
            KubernetesEndpoints.plan(tenant, host, rollout));
    // The tunnel's agents hold no CA and no token, so no rotation restarts them.
    Optional<GuestOutcome> outcome =
        keep(
            id,
            access,
            GuestObjects.joined(
                GuestObjects.restartedFor(access.issued().addonAnnotations(), plan),
                TunnelAgent.plan(tenant)));
    if (outcome.isPresent()) {
      return Result.done(
          current, new Configured(verdict(tenant, outcome.get()), outcome.get().counted()));
    }
    // The session has not finished with this plan. A ready tenant stays ready meanwhile, for
    // example when its load balancer has a new address, and a restart changes no status.
    boolean atRest = rollout.isComplete() && isReady(tenant);
    if (wasReported(tenant) && (atRest || !guests.hasReported(key(id)))) {
      return Result.undecided(current);
    }
    return Result.done(
        current,
        Configured.not(
            Stage.CONFIGURING, "Writing what kubeadm needs, and the add-ons, inside the tenant."));
  }

  public void forget(ResourceID tenant) {
    guests.forget(key(tenant));
    guests.forget(key(tenant) + ADMIN_RIGHTS);
  }

  private Optional<GuestOutcome> keep(ResourceID id, TenantAccess access, GuestPlan plan) {
    Runnable wake = () -> wakeups.wake(id);
    GuestAccess chosen = access.asConfiguredUser();
    GuestAccess superAdmin = access.asSuperAdmin();
    if (chosen.equals(superAdmin)) {
      guests.forget(key(id) + ADMIN_RIGHTS);
    } else {
      Optional<GuestOutcome> rights =
          guests.keep(key(id) + ADMIN_RIGHTS, superAdmin, GuestObjects.adminRights(), wake);
      if (rights.filter(outcome -> outcome.failure().isEmpty()).isEmpty()) {
        return rights;
      }
    }
    return guests.keep(key(id), chosen, plan, wake);
  }

  private static boolean isReady(Tenant tenant) {
    return Conditions.isTrue(tenant.resource().statusOrEmpty().conditions(), Stage.READY);
  }

  private static boolean wasReported(Tenant tenant) {
    Long generation = tenant.resource().getMetadata().getGeneration();
    return tenant.adoption().hasKamajisStatus()
        || Stage.TenantConfigured.of(tenant.resource())
            .filter(
                last ->
                    !last.getReason().equals(Stage.WAITING_FOR_PODS)
                        && generation.equals(last.getObservedGeneration()))
            .isPresent();
  }

  private static Verdict verdict(Tenant tenant, GuestOutcome outcome) {
    if (outcome.failure().isPresent()) {
      return verdict(outcome.failure().get());
    }
    return CoreDns.addressMismatch(tenant, outcome.serviceAddresses())
        .map(mismatch -> Verdict.no(CoreDns.ADDRESS_MISMATCH, mismatch))
        .orElse(
            Verdict.yes(
                "Configured",
                "What kubeadm needs, and the add-ons, are in place inside the tenant."));
  }

  private static Verdict verdict(GuestException failure) {
    return failure.answered()
        ? Verdict.no(
            Stage.TENANT_REFUSED, "Inside the tenant, the operator " + failure.getMessage())
        : Verdict.no(
            "TenantUnreachable",
            "The operator cannot reach the API server: "
                + failure.getMessage()
                + ". If this lasts, check the Service and any NetworkPolicy.");
  }

  private static String key(ResourceID tenant) {
    return tenant.getNamespace().orElseThrow() + "/" + tenant.getName();
  }
}
