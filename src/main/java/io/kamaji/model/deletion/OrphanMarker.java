package io.kamaji.model.deletion;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Labels;
import io.kamaji.model.capi.ClusterSecret;
import java.util.Optional;

/**
 * An empty Secret that only the Cluster owns, and that loses its owner if the Cluster is deleted
 * with --cascade=orphan. The control plane cannot show that: Cluster API at once owns it again.
 */
public final class OrphanMarker {
  private static final String ROLE = "orphan-marker";

  private OrphanMarker() {}

  public static String nameFor(String cluster) {
    return cluster + "-" + ROLE;
  }

  /** What to write, unless the marker is right or its name is taken by someone else's Secret. */
  public static Optional<Secret> repair(
      String namespace, OwnerReference cluster, Optional<Secret> stored) {
    if (stored.isPresent()
        && (!isMarker(stored.get()) || stored.get().hasOwnerReferenceFor(cluster.getUid()))) {
      return Optional.empty();
    }
    return Optional.of(
        stored
            .map(Secret::edit)
            .orElseGet(SecretBuilder::new)
            .editOrNewMetadata()
            .withNamespace(namespace)
            .withName(nameFor(cluster.getName()))
            .addToLabels(Labels.COMPONENT, ClusterSecret.COMPONENT)
            .addToLabels(ClusterSecret.ROLE_LABEL, ROLE)
            .withOwnerReferences(
                new OwnerReferenceBuilder(cluster)
                    .withController(null)
                    .withBlockOwnerDeletion(null)
                    .build())
            .endMetadata()
            .build());
  }

  static boolean isOrphaned(Secret secret) {
    return isMarker(secret) && secret.getMetadata().getOwnerReferences().isEmpty();
  }

  private static boolean isMarker(Secret secret) {
    return ROLE.equals(secret.getMetadata().getLabels().get(ClusterSecret.ROLE_LABEL));
  }
}
