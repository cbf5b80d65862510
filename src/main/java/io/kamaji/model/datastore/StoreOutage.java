package io.kamaji.model.datastore;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * What a store that takes no writes means for its tenants. An API server's readiness probe only
 * reads, so their pods do not show it.
 */
public final class StoreOutage {
  private static final String NOT_WRITABLE = "DataStoreNotWritable";

  private StoreOutage() {}

  /**
   * The tenant's DataStoreReady, if one of the stores that its pods use takes no writes.
   *
   * @param move the verdict of a waiting migration, which stays in the message because it is a
   *     remedy
   */
  public static Optional<Verdict> among(List<DataStore> stores, Optional<Verdict> move) {
    for (DataStore store : stores) {
      Condition writable =
          Conditions.find(store.conditions(), DataStoreStatus.WRITABLE).orElse(null);
      if (writable != null && writable.getStatus().equals("False")) {
        String prefix = move.map(verdict -> verdict.message() + " ").orElse("");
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
        .filter(condition -> NOT_WRITABLE.equals(condition.getReason()))
        .isPresent();
  }
}
