package io.kamaji.model.datastore;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import java.util.List;
import java.util.Optional;

/** What follows for new tenants when a DataStore cannot keep its tenants apart. */
public record StoreIsolation(DataStore store) {
  /**
   * Whether it is an etcd in which any tenant can read the others, and nobody has accepted that.
   */
  public boolean isLacking() {
    return authenticatesByCertificate()
        && Conditions.isFalse(store.conditions(), DataStoreStatus.ISOLATES_TENANTS)
        && !Annotations.isTrue(store, StoreAnnotations.SHARED_BY_TRUSTED_PARTIES);
  }

  /** Why a selector must skip this store, by its status. The store itself is asked on entry. */
  Optional<String> objectionToPlacing(String namespace) {
    if (!authenticatesByCertificate()) {
      return Conditions.isFalse(store.conditions(), DataStoreStatus.ISOLATES_TENANTS)
          ? Optional.of("has no client key to give to a tenant")
          : Optional.empty();
    }
    List<String> usedBy = store.getStatus().usedBy();
    boolean usedByOthersOnly =
        !usedBy.isEmpty()
            && usedBy.stream().noneMatch(tenant -> tenant.startsWith(namespace + "/"));
    return isLacking() && usedByOthersOnly
        ? Optional.of("cannot keep namespaces apart")
        : Optional.empty();
  }

  /** The verdict for a tenant whose certificate would also open another namespace's data. */
  public Verdict refusal() {
    return Verdict.no(
        "DataStoreNotIsolated",
        "DataStore %s has auth off or runs too old an etcd, and would accept the certificates of both this tenant and another namespace's. The tenant goes on once that is corrected, or the DataStore has the annotation %s=true."
            .formatted(store.getMetadata().getName(), StoreAnnotations.SHARED_BY_TRUSTED_PARTIES));
  }

  private boolean authenticatesByCertificate() {
    return store.getSpec() != null
        && store.getSpec().driver().capabilities().authenticatesByCertificate();
  }
}
