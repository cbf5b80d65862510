package io.kamaji.model.datastore;

import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.Restriction;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.Sizes;
import java.util.List;
import java.util.Optional;

/**
 * What a store that takes no writes means for its tenants. An API server's readiness probe only
 * reads, so their pods do not show it.
 */
public final class StoreOutage {
  private static final String NOT_WRITABLE = "DataStoreNotWritable";

  private static final String FENCED = "Fenced";

  private StoreOutage() {}

  /**
   * The tenant's DataStoreReady, if one of the stores that its pods use takes no writes.
   *
   * @param move the verdict of a waiting migration, which stays in the message because it is a
   *     remedy
   */
  public static Optional<Verdict> among(
      List<DataStore> stores, TenantControlPlane tenant, Optional<Verdict> move) {
    String prefix = move.map(verdict -> verdict.message() + " ").orElse("");
    for (DataStore store : stores) {
      Optional<Restriction> fence = store.fenceOn(tenant);
      if (fence.isPresent()) {
        return Optional.of(Verdict.no(FENCED, prefix + explain(store, fence.get())));
      }
      Condition writable =
          Conditions.find(store.conditions(), DataStoreStatus.WRITABLE).orElse(null);
      if (writable != null && writable.getStatus().equals("False")) {
        String message =
            "%sDataStore %s takes no writes: %s"
                .formatted(prefix, store.getMetadata().getName(), writable.getMessage());
        return Optional.of(Verdict.no(NOT_WRITABLE, message));
      }
    }
    return Optional.empty();
  }

  /** Whether these conditions of a tenant's report such an outage. */
  public static boolean isReportedIn(List<Condition> conditions) {
    return Conditions.find(conditions, Stage.DataStoreReady.name())
        .filter(condition -> List.of(NOT_WRITABLE, FENCED).contains(condition.getReason()))
        .isPresent();
  }

  public static String explain(DataStore store, Restriction fence) {
    String ceiling = store.tenantCeiling().map(Sizes::mebibytes).orElse("the ceiling");
    String cause =
        switch (fence.reason()) {
          case WriteRate ->
              "it wrote more than %s in five minutes. Stop whatever writes so much"
                  .formatted(ceiling);
          case Size ->
              "it went on writing while it stored more than %s. Delete objects once the fence has ended"
                  .formatted(ceiling);
          case StoreInDanger ->
              "it was the heaviest writer when the store was nearly full. Stop whatever writes so"
                  + " much";
        };
    return "DataStore %s refuses this tenant's writes until %s, because %s."
        .formatted(store.getMetadata().getName(), fence.until(), cause);
  }
}
