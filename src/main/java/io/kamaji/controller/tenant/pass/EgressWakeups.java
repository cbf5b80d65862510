package io.kamaji.controller.tenant.pass;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.kube.cache.Caches;
import jakarta.inject.Singleton;

/** Starts a pass over each tenant with egress rules, when something that those name has changed. */
@Singleton
public final class EgressWakeups {
  private final Caches caches;
  private final TenantWakeups wakeups;

  EgressWakeups(Caches caches, TenantWakeups wakeups) {
    this.caches = caches;
    this.wakeups = wakeups;
  }

  public void wakeAll() {
    caches
        .tenants
        .values()
        .filter(tenant -> Annotations.isTrue(tenant, Egress.ANNOTATION))
        .map(ResourceID::fromResource)
        .forEach(wakeups::wake);
  }
}
