package io.kamaji.controller.tenant.pass;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import jakarta.inject.Singleton;

/**
 * Starts a pass over each tenant with egress rules, when an address that they allow has changed.
 */
@Singleton
public final class EgressWakeups {

  private final TenantWakeups wakeups;

  EgressWakeups(TenantWakeups wakeups) {

    this.wakeups = wakeups;
  }

  public void wakeAll() {
    wakeups.wakeWhere(tenant -> Annotations.isTrue(tenant, Egress.ANNOTATION));
  }
}
