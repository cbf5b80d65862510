package io.kamaji.controller.tenant.fleet;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.GuestOperations;
import io.kamaji.guest.GuestOutcome;
import io.kamaji.guest.GuestSessions;
import io.kamaji.guest.InstalledAddons;
import io.kamaji.kube.Threads;
import io.kamaji.model.addon.AddonManifests;
import io.kamaji.model.addon.AddonSource;
import io.kamaji.model.addon.AddonVariables;
import io.kamaji.model.addon.AddonVerdicts;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.runtime.Background;
import io.kamaji.value.addon.AddonObject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * Has a tenant's add-ons installed in the background whenever their manifests change, and then
 * hands them to a session that repairs them. It is a session of their own, so that an add-on's
 * faults never touch the tenant's Ready.
 */
@Singleton
public final class AddonStep {
  private final Executor threads = Threads.unbounded("addons");
  private final Background<ResourceID, InstalledAddons> installations;
  private final AddonSources sources;
  private final GuestOperations operations;
  private final GuestSessions sessions;
  private final TenantWakeups wakeups;

  AddonStep(
      AddonSources sources,
      GuestOperations operations,
      GuestSessions sessions,
      TenantWakeups wakeups) {
    this.installations = new Background<>(Duration.ofHours(10), wakeups::wake);
    this.sources = sources;
    this.operations = operations;
    this.sessions = sessions;
    this.wakeups = wakeups;
  }

  /** Empty if the condition is to stay as it is. */
  public Optional<Finding> ensure(TenantAccess access, Rollout rollout, boolean configured) {
    Tenant tenant = access.tenant();
    ResourceID id = ResourceID.fromResource(tenant.resource());
    boolean none = tenant.spec().addons().manifests().isEmpty();
    // Only the condition tells that a tenant has had add-ons, whose objects are still to be pruned.
    if (!rollout.isServing() || (none && Feature.AddonsReady.of(tenant.resource()).isEmpty())) {
      forget(id);
      return Optional.empty();
    }
    try {
      Optional<InstalledAddons> installed = configured ? install(id, access) : Optional.empty();
      if (installed.isEmpty()) {
        return meanwhile(tenant.resource());
      }
      if (none) {
        forget(id);
        return Optional.of(new Finding.FeatureVerdict(Feature.AddonsReady, Optional.empty()));
      }
      return keep(id, access, installed.get());
    } catch (Blocked e) {
      return judged(e.verdict());
    } catch (GuestException e) {
      return judged(verdictOf(e));
    }
  }

  public void forget(ResourceID tenant) {
    sessions.forget(key(tenant));
    installations.forget(tenant);
    sources.forget(tenant);
  }

  private Optional<InstalledAddons> install(ResourceID id, TenantAccess access) {
    List<AddonSource> found = sources.read(access.tenant());
    AddonVariables variables = AddonVariables.of(access.tenant(), access.endpoint());
    GuestAccess admin = access.asSuperAdmin();
    Object input =
        List.of(
            variables,
            found.stream().map(source -> List.of(source.entry(), source.version())).toList());
    Optional<Background.Attempt<InstalledAddons>> attempt =
        installations.poll(
            id, input, threads, () -> operations.install(admin, parse(found, variables)));
    if (attempt.isEmpty()) {
      // It would put back what the installation prunes.
      sessions.forget(key(id));
    }
    return attempt.map(Background.Attempt::get);
  }

  /** One at a time, since parsing takes many times the memory of its result. */
  private synchronized List<AddonObject> parse(List<AddonSource> found, AddonVariables variables) {
    return AddonManifests.parse(found, variables);
  }

  private Optional<Finding> keep(ResourceID id, TenantAccess access, InstalledAddons installed) {
    boolean hasNodes = access.tenant().sleep().hasNodes();
    if (installed.isEmpty()) {
      return judged(AddonVerdicts.health(List.of(), hasNodes));
    }
    Optional<GuestOutcome> outcome =
        sessions.keep(key(id), access.asSuperAdmin(), installed, () -> wakeups.wake(id));
    return outcome.isEmpty()
        ? meanwhile(access.tenant().resource())
        : judged(
            outcome
                .get()
                .failure()
                .map(AddonStep::verdictOf)
                .orElseGet(() -> AddonVerdicts.health(outcome.get().unhealthy(), hasNodes)));
  }

  /** The last verdict stands unless it is about another spec, so that a restart writes nothing. */
  private static Optional<Finding> meanwhile(TenantControlPlane tenant) {
    boolean stands =
        tenant.binding().filter(TenantStatus.ClassBinding::awaitsVerdict).isEmpty()
            && Feature.AddonsReady.of(tenant)
                .filter(
                    last ->
                        tenant.getMetadata().getGeneration().equals(last.getObservedGeneration()))
                .isPresent();
    return stands
        ? Optional.empty()
        : judged(AddonVerdicts.applying("Applying the add-ons' manifests."));
  }

  private static Verdict verdictOf(GuestException failure) {
    if (!failure.answered()) {
      return AddonVerdicts.applying(
          "The operator cannot reach the API server: " + failure.getMessage() + ".");
    }
    String cause = String.valueOf(failure.getMessage());
    return failure.isKindMissing()
        ? AddonVerdicts.applying("So far the operator " + cause + ".")
        : AddonVerdicts.refused(cause);
  }

  private static Optional<Finding> judged(Verdict verdict) {
    return Optional.of(new Finding.FeatureVerdict(Feature.AddonsReady, Optional.of(verdict)));
  }

  private static String key(ResourceID tenant) {
    return tenant.getNamespace().orElseThrow() + "/" + tenant.getName() + "/addons";
  }
}
