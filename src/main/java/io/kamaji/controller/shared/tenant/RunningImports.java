package io.kamaji.controller.shared.tenant;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The tenants whose data a restore is writing right now. The tenant's controller waits for that to
 * end before it starts pods or deletes the data.
 *
 * <p>This is the only channel between two controllers that does not pass through the API server,
 * and {@code ArchitectureTest} lists its users. Stored state cannot replace it: a user can delete
 * the TenantRestore, or take its annotation off the tenant, while a write is still in flight.
 * Memory is enough, because both controllers run on the leader and an import ends with its process.
 */
@Singleton
public final class RunningImports {
  private final Set<String> running = ConcurrentHashMap.newKeySet();

  /** The work must begin by checking that the tenant is still held, and is not being deleted. */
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
