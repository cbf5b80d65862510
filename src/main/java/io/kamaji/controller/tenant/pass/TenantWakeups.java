package io.kamaji.controller.tenant.pass;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.kamaji.api.Labels;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Everything besides its own edits that starts a pass over a tenant. */
@Singleton
public final class TenantWakeups {
  public final SimpleInboundEventSource<TenantControlPlane> source =
      new SimpleInboundEventSource<>("tenant-wakeups");

  private final Caches caches;
  private final Settings settings;

  TenantWakeups(
      Caches caches,
      PassCaches passCaches,
      Settings settings,
      StoreConnections connections,
      WebhookAuthority authority,
      Leadership leadership) {
    this.caches = caches;
    this.settings = settings;
    leadership.onAcquired(
        () -> caches.tenants.values().map(ResourceID::fromResource).forEach(this::wake));
    connections.onConnected(this::wakeTenantsOf);
    Stream.<Cache<? extends HasMetadata>>of(
            caches.secrets,
            caches.services,
            caches.configMaps,
            caches.deployments,
            caches.pods,
            passCaches.ingresses,
            passCaches.policies,
            passCaches.routes.cache)
        .forEach(cache -> cache.onChange(change -> wakeOwner(change.object().getMetadata())));
    passCaches.budgets.onChange(
        change -> {
          // Not for their status, which follows every pod.
          if (!change
              .before()
              .map(TenantWakeups::withoutStatus)
              .equals(change.after().map(TenantWakeups::withoutStatus))) {
            ObjectMeta budget = change.object().getMetadata();
            if (budget.getLabels().containsKey(Labels.PROJECT)) {
              wakeOwner(budget);
            } else {
              caches
                  .tenants
                  .withNamePrefix(budget.getNamespace(), "")
                  .map(ResourceID::fromResource)
                  .forEach(this::wake);
            }
          }
        });
    Runnable wakeRouted = () -> wakeWhere(spec -> spec.controlPlane().gateway() != null);
    passCaches.routes.onDefinitionChange(wakeRouted);
    passCaches.gateways.onDefinitionChange(wakeRouted);
    passCaches.gateways.cache.onChange(
        change ->
            wakeWhere(
                spec ->
                    spec.controlPlane().gateway() != null
                        && spec.controlPlane().gateway().parentRefs().stream()
                            .anyMatch(
                                parent ->
                                    parent
                                        .name()
                                        .equals(change.object().getMetadata().getName()))));
    authority.onChange(
        () ->
            wakeWhere(
                spec -> !spec.blockedOperations().isEmpty() || spec.dataStoreQuota() != null));
    caches.dataStores.onChange(
        change -> {
          // Not for usedBy, or each new tenant would wake all the others.
          if (!change
              .before()
              .map(DataStore::conditions)
              .equals(change.after().map(DataStore::conditions))) {
            wakeTenantsOf(change.object().getMetadata().getName());
          }
        });
  }

  public void wake(ResourceID tenant) {
    source.propagateEvent(tenant);
  }

  private void wakeWhere(Predicate<TenantSpec> affected) {
    caches
        .tenants
        .values()
        .filter(tenant -> tenant.getSpec() != null && affected.test(tenant.getSpec()))
        .map(ResourceID::fromResource)
        .forEach(this::wake);
  }

  private static List<?> withoutStatus(PodDisruptionBudget budget) {
    return List.of(
        budget.getSpec(), budget.getMetadata().getLabels(), budget.getMetadata().getAnnotations());
  }

  private void wakeOwner(ObjectMeta object) {
    String tenant = object.getLabels().get(Labels.NAME);
    if (tenant != null && caches.tenants.find(object.getNamespace(), tenant).isPresent()) {
      wake(new ResourceID(tenant, object.getNamespace()));
    }
  }

  private void wakeTenantsOf(String dataStore) {
    caches
        .tenants
        .values()
        .filter(
            tenant ->
                new TenantStorageState(tenant)
                        .boundOrRequestedStore()
                        .or(settings::defaultDataStore)
                        .equals(Optional.of(dataStore))
                    || new TenantStorageState(tenant).requiredStores().contains(dataStore))
        .map(ResourceID::fromResource)
        .forEach(this::wake);
  }
}
