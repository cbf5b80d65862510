package io.kamaji.controller.tenant.fleet;

import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.controller.shared.tenant.TenantClasses;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.fleet.ClassAccess;
import io.kamaji.model.fleet.Protection;
import jakarta.inject.Singleton;
import java.time.Clock;

/**
 * Binds a tenant to the class that it has newly named. Later revisions come from the class's wave.
 */
@Singleton
public record ClassStep(TenantClasses classes, ResourceWriter writer, Caches caches, Clock clock) {
  public Result<Boolean> ensure(CurrentTenant current) {
    TenantControlPlane tenant = current.resource();
    if (!tenant.awaitsClass()) {
      return Result.done(current);
    }
    TenantClass wanted = classes.require(tenant);
    // The class's own pass decides which template is current, and its status wakes the tenant.
    if (!wanted.wasObserved()) {
      return Result.undecided(current);
    }
    TenantControlPlane next = tenant.with(ClassAccess.firstBinding(wanted, clock.instant()));
    try {
      Protection.keep(tenant, next);
    } catch (InvalidField e) {
      throw new Blocked(
          TenantClasses.WAITING,
          "Its class lacks a protection that the tenant has had: " + e.getMessage() + ".");
    }
    TenantStatus bound = next.getStatus();
    // This pass began with another spec than the tenant has now. The write starts the next.
    return Result.undecided(
        current.after(writer.status(tenant, bound, new TenantControlPlane(), caches.tenants)));
  }
}
