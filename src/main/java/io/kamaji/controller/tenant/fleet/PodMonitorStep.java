package io.kamaji.controller.tenant.fleet;

import io.kamaji.api.monitoring.PodMonitor;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.workload.Scraping;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Keeps the PodMonitor of a tenant whose metrics are on, and removes it and its credential after.
 */
@Singleton
public record PodMonitorStep(TenantObjects objects, PassCaches passCaches, Caches caches) {
  /** Gives the condition MetricsExposed. */
  public Optional<Verdict> ensure(Tenant tenant) {
    Optional<PodMonitor> wanted = Scraping.podMonitor(tenant);
    String secret = TenantSecret.METRICS.nameFor(tenant.name());
    if (wanted.isEmpty() && caches.secrets.find(tenant.namespace(), secret).isEmpty()) {
      return Optional.empty();
    }
    boolean served = passCaches.podMonitors.open();
    if (served) {
      objects.applyOrRemove(tenant, tenant.name(), wanted, passCaches.podMonitors.cache);
    }
    if (wanted.isEmpty()) {
      objects.remove(tenant, secret, caches.secrets);
      return Optional.empty();
    }
    return Optional.of(
        served
            ? Verdict.yes(
                "PodMonitorApplied",
                "PodMonitor " + tenant.name() + " names the credential in Secret " + secret + ".")
            : Verdict.no(
                "NoPodMonitors",
                "The credential is in Secret "
                    + secret
                    + ", but this cluster does not serve PodMonitors."));
  }
}
