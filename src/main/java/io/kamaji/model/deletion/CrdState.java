package io.kamaji.model.deletion;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Optional;

/**
 * The state of a CustomResourceDefinition, whose deletion deletes every object of its kind.
 *
 * @param uid empty if there is no such CRD
 * @param going whether it is being deleted, or has been
 */
public record CrdState(String uid, boolean going) {
  public static CrdState of(Optional<ObjectMeta> metadata) {
    return metadata
        .map(found -> new CrdState(found.getUid(), found.getDeletionTimestamp() != null))
        .orElse(new CrdState("", true));
  }
}
