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

  /** Why placement passes it over. The store itself has the last word on who has been there. */
  Optional<String> objectionToPlacing(String namespace) {
    if (!authenticatesByCertificate()) {
      return Optional.of("has no client key to give to a tenant")
          .filter(
              unused -> Conditions.isFalse(store.conditions(), DataStoreStatus.ISOLATES_TENANTS));
    }
    List<String> usedBy = store.getStatus().usedBy();
    return Optional.of("cannot keep namespaces apart")
        .filter(
            unused ->
                isLacking()
                    && !usedBy.isEmpty()
                    && usedBy.stream().noneMatch(tenant -> tenant.startsWith(namespace + "/")));
  }

  /** For a tenant whose certificate this store would accept beside another namespace's. */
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
