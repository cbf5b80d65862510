package io.kamaji.controller.tenant.pass;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.Settings;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.Wakeups;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the tenants that a change concerns, and asks for a pass over each. */
@Singleton
public final class TenantWakeups extends Wakeups<TenantControlPlane> {
  private final Settings settings;

  TenantWakeups(Caches caches, Settings settings) {
    super(caches.tenants);
    this.settings = settings;
  }

  public void wakeOwnerOf(HasMetadata object) {
    String tenant = object.getMetadata().getLabels().get(Labels.NAME);
    if (tenant != null) {
      wake(object.getMetadata().getNamespace(), tenant);
    }
  }

  /** A user's own budget may select the pods of any tenant in its namespace. */
  public void wakeCoveredBy(Cache.Change<PodDisruptionBudget> change) {
    // A budget's status follows every pod, and concerns no pass.
    if (!change.alters(TenantWakeups::withoutStatus)) {
      return;
    }
    ObjectMeta budget = change.object().getMetadata();
    if (budget.getLabels().containsKey(Labels.PROJECT)) {
      wakeOwnerOf(change.object());
    } else {
      wakeIn(budget.getNamespace(), tenant -> true);
    }
  }

  public void wakeThoseWithEgressRules() {
    wakeWhere(tenant -> Annotations.isTrue(tenant, Egress.ANNOTATION));
  }

  public void wakeThoseWaitingToSleep() {
    wakeWhere(
        tenant ->
            Feature.Asleep.of(tenant)
                .filter(found -> "Waiting".equals(found.getReason()))
                .isPresent());
  }

  /** A revision of its class reaches a tenant in its status, whose changes start no pass. */
  public void wakeIfRebound(Cache.Change<TenantControlPlane> change) {
    if (change.before().isPresent()
        && change.alters(
            tenant ->
                tenant.binding().map(binding -> List.of(binding.name(), binding.revision())))) {
      wake(ResourceID.fromResource(change.object()));
    }
  }

  public void wakeThoseAwaitingClass() {
    wakeWhere(TenantControlPlane::awaitsClass);
  }

  public void wakeOwnerOfSchedule(Cache.Change<TenantBackupSchedule> change) {
    if (change.alters(schedule -> schedule.statusOrEmpty().conditions())) {
      wakeOwnerOf(change.object());
    }
  }

  public void wakeThoseWithMetrics() {
    wakeWhereSpec(TenantSpec::exposesMetrics);
  }

  public void wakeGatewayUsers() {
    wakeWhereSpec(TenantSpec::mayHaveRoutes);
  }

  public void wakeUsersOfGateway(HasMetadata gateway) {
    String name = gateway.getMetadata().getName();
    wakeWhereSpec(
        spec ->
            spec.controlPlane().gateway() == null
                ? spec.mayHaveRoutes()
                : spec.controlPlane().gateway().parentRefs().stream()
                    .anyMatch(parent -> parent.name().equals(name)));
  }

  /** Wakes the tenants whose API servers call the operator's webhook. */
  public void wakeWebhookClients() {
    wakeWhereSpec(spec -> !spec.blockedOperations().isEmpty());
    wakeWhere(
        tenant ->
            Conditions.find(tenant.statusOrEmpty().conditions(), Quota.CONDITION).isPresent());
  }

  public void wakeTenantsOf(Cache.Change<DataStore> change) {
    // Not for status.usedBy, or each new tenant would wake all the others.
    String name = change.object().getMetadata().getName();
    if (change.alters(DataStore::conditions)
        || change.alters(DataStore::tenantCeiling)
        || change.alters(store -> store.statusOrEmpty().restrictions())) {
      wakeTenantsOfStore(name);
    }
    if (change.after().flatMap(DataStore::drain).isPresent()
        && change.alters(DataStore::conditions)) {
      wakeWhere(tenant -> new TenantStorageState(tenant).formerStores().contains(name));
    }
  }

  public void wakeTenantsOfStore(String dataStore) {
    wakeWhere(
        tenant -> {
          TenantStorageState storage = new TenantStorageState(tenant);
          return storage
                  .boundOrRequestedStore()
                  .or(settings::defaultDataStore)
                  .equals(Optional.of(dataStore))
              || storage.requiredStores().contains(dataStore);
        });
  }

  public void wakeTenantsOfCluster(HasMetadata cluster) {
    String name = cluster.getMetadata().getName();
    wakeIn(
        cluster.getMetadata().getNamespace(),
        tenant -> name.equals(tenant.getMetadata().getLabels().get(ClusterApi.CLUSTER_NAME)));
  }

  private void wakeWhereSpec(Predicate<TenantSpec> affected) {
    wakeWhere(tenant -> tenant.getSpec() != null && affected.test(tenant.getSpec()));
  }

  private static List<?> withoutStatus(PodDisruptionBudget budget) {
    return List.of(
        budget.getSpec(), budget.getMetadata().getLabels(), budget.getMetadata().getAnnotations());
  }
}
