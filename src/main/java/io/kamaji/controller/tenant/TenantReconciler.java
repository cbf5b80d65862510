package io.kamaji.controller.tenant;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.controller.tenant.deletion.DeletionEvidence;
import io.kamaji.controller.tenant.deletion.OrphanedSecrets;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.sleep.WakerEndpoints;
import io.kamaji.controller.tenant.storage.InactiveClaims;
import io.kamaji.controller.tenant.storage.StoreJobs;
import io.kamaji.controller.tenant.storage.UsageScans;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.stream.Stream;

/** Starts a pass over each tenant that has changed and is not paused. */
@Singleton
public final class TenantReconciler extends KindReconciler<TenantControlPlane> {
  static final String NAME = "tenantcontrolplane";

  private static final Duration WHILE_UNREADABLE = Duration.ofMinutes(10);

  private final TenantWakeups tenants;
  private final PassRunner pass;
  private final TenantModes modes;
  private final UnreadableObjects unreadable;
  private final DeletionEvidence evidence;
  private final StoreJobs storage;
  private final OrphanedSecrets orphans;
  private final UsageScans scans;
  private final WakerEndpoints wakers;
  private final InactiveClaims inactiveClaims;
  private final Caches caches;
  private final PassCaches passCaches;
  private final StoreConnections connections;
  private final WebhookAuthority authority;
  private final ClusterApiKinds clusterApi;

  TenantReconciler(
      TenantWakeups tenants,
      PassRunner pass,
      TenantModes modes,
      UnreadableObjects unreadable,
      DeletionEvidence evidence,
      StoreJobs storage,
      OrphanedSecrets orphans,
      UsageScans scans,
      WakerEndpoints wakers,
      InactiveClaims inactiveClaims,
      Caches caches,
      PassCaches passCaches,
      StoreConnections connections,
      WebhookAuthority authority,
      ClusterApiKinds clusterApi) {
    super(NAME, TenantControlPlane.class, tenants);
    this.tenants = tenants;
    this.pass = pass;
    this.modes = modes;
    this.unreadable = unreadable;
    this.evidence = evidence;
    this.storage = storage;
    this.orphans = orphans;
    this.scans = scans;
    this.wakers = wakers;
    this.inactiveClaims = inactiveClaims;
    this.caches = caches;
    this.passCaches = passCaches;
    this.connections = connections;
    this.authority = authority;
    this.clusterApi = clusterApi;
  }

  @Override
  protected void watch() {
    Stream.<Cache<? extends HasMetadata>>of(
            caches.secrets,
            caches.services,
            caches.configMaps,
            caches.deployments,
            caches.pods,
            passCaches.ingresses,
            passCaches.policies,
            passCaches.wakerSlices,
            passCaches.podMonitors.cache,
            passCaches.routes.cache)
        .forEach(owned -> owned.onChange(change -> tenants.wakeOwnerOf(change.object())));
    passCaches.budgets.onChange(tenants::wakeCoveredBy);
    passCaches.routes.onDefinitionChange(tenants::wakeGatewayUsers);
    passCaches.gateways.onDefinitionChange(tenants::wakeGatewayUsers);
    passCaches.gateways.cache.onChange(change -> tenants.wakeUsersOfGateway(change.object()));
    passCaches.podMonitors.onDefinitionChange(tenants::wakeThoseWithMetrics);
    caches.tenants.onChange(tenants::wakeIfRebound);
    caches.classes.onChange(change -> tenants.wakeThoseAwaitingClass());
    caches.schedules.onChange(tenants::wakeOwnerOfSchedule);
    caches.dataStores.onChange(tenants::wakeTenantsOf);
    connections.onConnected(tenants::wakeTenantsOfStore);
    authority.onChange(tenants::wakeWebhookClients);
    // A tenant is paused with its Cluster, and with its control plane, whose name it has.
    clusterApi.onClusterChange(tenants::wakeTenantsOfCluster);
    clusterApi.onChange(tenants::wake);

    // These do their work outside the passes.
    inactiveClaims.watch();
    orphans.watch();
    scans.watch();
    wakers.watch();
  }

  @Override
  protected Requeue reconcile(TenantControlPlane tenant) {
    if (!Annotations.isPaused(tenant)) {
      unreadable.setAside(tenant);
    }
    TenantMode mode = modes.of(tenant);
    if (mode.paused() || mode.activity() == TenantMode.Activity.DELETING) {
      pass.forget(ResourceID.fromResource(tenant));
    }
    if (!mode.paused()) {
      return pass.run(tenant, mode).map(Requeue::after).orElse(Requeue.NONE);
    }

    evidence.whilePaused(tenant);
    // Nobody asked for an unreadable tenant to be left alone, so its certificates must not expire.
    if (Unreadable.in(tenant).isPresent() && !modes.isPausedByUser(tenant)) {
      pass.renewLeaves(tenant);
      return Requeue.after(WHILE_UNREADABLE);
    }
    return Requeue.NONE;
  }

  @Override
  protected void deleted(TenantControlPlane tenant) {
    storage.forget(ResourceID.fromResource(tenant));
    evidence.onceGone(tenant);
    pass.forget(ResourceID.fromResource(tenant));
  }
}
