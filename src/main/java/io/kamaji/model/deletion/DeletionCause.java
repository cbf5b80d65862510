package io.kamaji.model.deletion;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import java.util.Arrays;
import java.util.Optional;

/** Why a tenant or a control plane is being deleted. Only a direct order destroys data. */
public enum DeletionCause {
  Ordered(""),
  /** By {@code clusterctl move}: the data and the keys now belong to a copy in another cluster. */
  Moved(""),
  RetainPolicy(""),
  Paused("It was deleted while paused."),
  Orphaned("Its deletion left its dependents in place."),
  ClusterOrphaned("The deletion of its Cluster left the dependents in place."),
  CrdDeleted("A CustomResourceDefinition that it depends on was deleted."),
  OwnerLost("Its owner went without a direct order to destroy the data.");

  /** The finalizer of an orphaning deletion. It goes once the dependents are released. */
  static final String ORPHAN_FINALIZER = "orphan";

  private final String explanation;

  DeletionCause(String explanation) {
    this.explanation = explanation;
  }

  public boolean retains() {
    return this != Ordered;
  }

  /** The sentence for the record of retained data; empty if the user asked for this outcome. */
  public String explanation() {
    return explanation;
  }

  /**
   * Whether it must be written on the object, because its evidence can vanish before the deletion
   * ends. A policy is not, so that its user can still change it.
   */
  public boolean mustBeRecorded() {
    return this != Ordered && this != Moved && this != RetainPolicy;
  }

  /** The recorded cause. One that only a later release knows is read as one that retains data. */
  static Optional<DeletionCause> recordedOn(HasMetadata object) {
    return Annotations.on(object, DeletionAnnotations.RETAINED_BECAUSE)
        .map(
            name ->
                Arrays.stream(values())
                    .filter(cause -> cause.mustBeRecorded() && cause.name().equals(name))
                    .findFirst()
                    .orElse(OwnerLost));
  }
}
