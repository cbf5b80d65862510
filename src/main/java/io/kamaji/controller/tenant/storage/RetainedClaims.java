package io.kamaji.controller.tenant.storage;

import io.kamaji.api.Annotations;
import io.kamaji.api.capi.ClusterApi;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jboss.logging.Logger;

/** Keeps up the claims that a tenant no longer serves from. No pass waits for this. */
@Singleton
final class RetainedClaims {
  private static final Logger LOG = Logger.getLogger(RetainedClaims.class);

  private final StoreLookup stores;
  private final StoreJobs jobs;
  private final Caches caches;

  RetainedClaims(StoreLookup stores, StoreJobs jobs, Caches caches) {
    this.stores = stores;
    this.jobs = jobs;
    this.caches = caches;
    Executor releasing = Threads.pool("claim-release", 1);
    // clusterctl takes the finalizers off, so no pass is sure to see the tenant again.
    caches.tenants.onChange(
        change ->
            change
                .after()
                .filter(
                    tenant ->
                        isMoved(tenant)
                            && (tenant.isMarkedForDeletion()
                                || change.before().filter(before -> !isMoved(before)).isPresent()))
                .ifPresent(tenant -> releasing.execute(() -> release(tenant))));
  }

  /** Marks what moves have left in other stores as copies. Only for when no move is under way. */
  void markCopies(Tenant tenant, Claim claim, StoredClaim live, String liveStore) {
    TenantStorageState identity = tenant.storageState();
    identity.otherClaimedStores().stream()
        .filter(name -> !name.equals(liveStore) && !identity.requiredStores().contains(name))
        .flatMap(name -> caches.dataStores.find(null, name).stream())
        .filter(store -> StoreLookup.outage(store).isEmpty())
        .forEach(
            store -> {
              try {
                jobs.markCopy(
                    identity,
                    store.getMetadata().getName(),
                    stores.connect(store),
                    claim,
                    live,
                    liveStore);
              } catch (Blocked invalid) {
                LOG.debugf("cannot mark a copy: %s", invalid.getMessage());
              }
            });
  }

  private static boolean isMoved(TenantControlPlane tenant) {
    return Annotations.on(tenant, ClusterApi.DELETE_FOR_MOVE).isPresent();
  }

  /** If this fails, the moved tenant treats this one as an original that may be asleep. */
  private void release(TenantControlPlane tenant) {
    TenantStorageState identity = new TenantStorageState(tenant);
    try {
      for (StoreNames names : identity.provisionedNames().stream().toList()) {
        StoreConnection store = stores.connect(stores.find(identity));
        ClaimedSchema schema =
            new ClaimedSchema(
                store.driver(), StoreJobs.claim(identity, names, SecretData.EMPTY, false), "");
        Threads.await(CompletableFuture.runAsync(schema::release, store.lane()));
      }
    } catch (Blocked | StoreException e) {
      LOG.warnf(
          "TenantControlPlane %s: cannot release its claim to the moved tenant: %s",
          caches.tenants.getKey(tenant), e.getMessage());
    }
  }
}
