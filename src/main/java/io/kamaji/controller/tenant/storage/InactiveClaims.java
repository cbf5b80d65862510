package io.kamaji.controller.tenant.storage;

import io.kamaji.api.Annotations;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jboss.logging.Logger;

/**
 * Updates, in the background, the claims from which a tenant no longer serves: it marks what a
 * migration has left behind as a copy, and releases the claim of a tenant that {@code clusterctl
 * move} takes to another management cluster.
 */
@Singleton
public record InactiveClaims(StoreLookup stores, StoreJobs jobs, Caches caches) {
  private static final Logger LOG = Logger.getLogger(InactiveClaims.class);

  public void watch() {
    Executor releasing = Threads.pool("claim-release", 1);
    // This listens to the cache because clusterctl removes the finalizers, so no pass is sure to
    // see the tenant again.
    caches.tenants.onChange(
        change -> {
          TenantControlPlane tenant = change.object();
          boolean justMoved = change.before().isPresent() && !isMoved(change.before().get());
          if (change.after().isPresent()
              && isMoved(tenant)
              && (justMoved || tenant.isMarkedForDeletion())) {
            releasing.execute(() -> release(tenant));
          }
        });
  }

  /** Marks what migrations have left in other stores as copies. No migration may be under way. */
  void markCopies(Tenant tenant, Claim claim, StoredClaim live, String liveStore) {
    TenantStorageState state = tenant.storageState();
    for (String name : state.formerStores()) {
      Optional<DataStore> store = caches.dataStore(name);
      if (!name.equals(liveStore)
          && store.isPresent()
          && StoreLookup.outage(store.get()).isEmpty()) {
        try {
          jobs.markCopy(state, name, stores.connect(store.get()), claim, live, liveStore);
        } catch (Blocked invalid) {
          LOG.debugf("cannot mark a copy: %s", invalid.getMessage());
        }
      }
    }
  }

  private static boolean isMoved(TenantControlPlane tenant) {
    return Annotations.on(tenant, ClusterApi.DELETE_FOR_MOVE).isPresent();
  }

  /** If this fails, the moved tenant treats this one as an original that may only be asleep. */
  private void release(TenantControlPlane tenant) {
    TenantStorageState state = new TenantStorageState(tenant);
    try {
      for (StoreNames names : state.provisionedNames().stream().toList()) {
        StoreConnection store = stores.connect(stores.find(state));
        ClaimedSchema schema =
            new ClaimedSchema(
                store.driver(), StoreJobs.claim(state, names, SecretData.EMPTY, false), "");
        Threads.await(CompletableFuture.runAsync(schema::release, store.lane()));
      }
    } catch (Blocked | StoreException e) {
      LOG.warnf(
          "TenantControlPlane %s: cannot release its claim to the moved tenant: %s",
          caches.tenants.getKey(tenant), e.getMessage());
    }
  }
}
