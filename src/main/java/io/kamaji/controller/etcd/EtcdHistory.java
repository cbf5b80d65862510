package io.kamaji.controller.etcd;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Tells a new etcd from one that has lost its Secrets, which look the same to the chart. */
@Singleton
record EtcdHistory(KubernetesClient client, Caches caches) {
  /** What shows that the etcd has had a CA, if anything does. */
  Optional<String> evidenceOfEarlierCa(EtcdProfiles profiles) {
    // No member starts without its certificates.
    return hasRunningMembers(profiles)
        ? Optional.of("its members are running")
        : tenantIn(profiles).map(tenant -> "tenant " + tenant + " has its data in it");
  }

  private boolean hasRunningMembers(EtcdProfiles profiles) {
    return Optional.ofNullable(
            client
                .apps()
                .statefulSets()
                .inNamespace(profiles.namespace())
                .withName(profiles.etcd().name())
                .get())
        .map(StatefulSet::getStatus)
        .map(StatefulSetStatus::getReadyReplicas)
        .filter(ready -> ready > 0)
        .isPresent();
  }

  /**
   * A tenant with data in this etcd. One that is older than etcd's volumes does not count: it lost
   * its data with the previous volumes, and awaits a restore.
   */
  private Optional<String> tenantIn(EtcdProfiles profiles) {
    List<String> stores =
        caches
            .dataStores
            .values()
            .filter(store -> profiles.etcd().serves(store, profiles.namespace()))
            .map(store -> store.getMetadata().getName())
            .toList();
    if (stores.isEmpty()) {
      return Optional.empty();
    }
    Instant volumesMade =
        Optional.ofNullable(
                client
                    .persistentVolumeClaims()
                    .inNamespace(profiles.namespace())
                    .withName("data-" + profiles.etcd().name() + "-0")
                    .get())
            .map(EtcdHistory::creationOf)
            .orElse(Instant.EPOCH);
    return caches
        .tenants
        .values()
        .filter(
            tenant ->
                !Collections.disjoint(new TenantStorageState(tenant).storesUsedByPods(), stores))
        .filter(tenant -> !creationOf(tenant).isBefore(volumesMade))
        .map(caches.tenants::getKey)
        .findFirst();
  }

  private static Instant creationOf(HasMetadata object) {
    return Instant.parse(object.getMetadata().getCreationTimestamp());
  }
}
