package io.kamaji.controller.shared.store;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreCapacity;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Applies a DataStore's {@code namespaceSelector}, for admission, passes and restores. */
@Singleton
public record StoreSelectors(KubernetesClient client) {
  /** Why the store takes no new tenant from there. The namespace is read only for a selector. */
  public Optional<Verdict> objection(DataStore store, String namespace) {
    return StoreCapacity.objectionToNamespace(
        store, () -> Optional.ofNullable(client.namespaces().withName(namespace).get()));
  }

  /**
   * Whether the tenant counts towards the store's capacity: it is in the store, or asks for it from
   * a namespace that the selector allows.
   */
  public boolean takesRoom(TenantControlPlane tenant, DataStore store) {
    String name = store.getMetadata().getName();
    return StoreCapacity.isAdmitted(tenant, name)
        || (StoreCapacity.isAdmittedOrRequesting(tenant, name)
            && objection(store, tenant.getMetadata().getNamespace()).isEmpty());
  }
}
