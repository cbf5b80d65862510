package io.kamaji.controller.shared.tenant;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The tenants into whose schema a restore is writing now, which deletion must wait for. */
@Singleton
public final class RunningImports {
  private final Set<String> running = ConcurrentHashMap.newKeySet();

  /** The work must first look whether the tenant is being deleted. */
  public void run(TenantControlPlane tenant, Runnable work) {
    String uid = tenant.getMetadata().getUid();
    if (!running.add(uid)) {
      throw new Blocked("Restoring", "An earlier restore is still writing.");
    }
    try {
      work.run();
    } finally {
      running.remove(uid);
    }
  }

  public boolean isRunning(TenantControlPlane tenant) {
    return running.contains(tenant.getMetadata().getUid());
  }
}
