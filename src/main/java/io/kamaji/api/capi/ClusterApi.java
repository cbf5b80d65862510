package io.kamaji.api.capi;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.kamaji.api.Annotations;
import java.util.List;
import java.util.Optional;

/** The wire names that we share with Cluster API. */
public final class ClusterApi {
  public static final String GROUP = "cluster.x-k8s.io";
  public static final String CONTROL_PLANE_GROUP = "controlplane.cluster.x-k8s.io";
  public static final String INFRASTRUCTURE_GROUP = "infrastructure.cluster.x-k8s.io";

  /** The names of the CRDs that the control plane provider serves. */
  public static final List<String> PROVIDER_CRDS =
      List.of(
          "kamajicontrolplanes." + CONTROL_PLANE_GROUP,
          "kamajicontrolplanetemplates." + CONTROL_PLANE_GROUP);

  public static final String CLUSTER_NAME = "cluster.x-k8s.io/cluster-name";
  public static final String PAUSED = "cluster.x-k8s.io/paused";
  public static final String DELETE_FOR_MOVE = "clusterctl.cluster.x-k8s.io/delete-for-move";
  public static final String SECRET_TYPE = "cluster.x-k8s.io/secret";

  /** On a CRD, these list the versions that fulfil a contract, separated by '_'. */
  public static final String OLD_CONTRACT = "cluster.x-k8s.io/v1beta1";

  public static final String CONTRACT = "cluster.x-k8s.io/v1beta2";

  /** On a CRD, this lets clusterctl move its objects. */
  public static final String MOVABLE = "clusterctl.cluster.x-k8s.io";

  /** On an object, this makes clusterctl move it though no Cluster owns it. */
  public static final String MOVE = "clusterctl.cluster.x-k8s.io/move";

  private ClusterApi() {}

  public static Optional<OwnerReference> clusterOf(HasMetadata controlPlane) {
    return owner(controlPlane, GROUP, "Cluster");
  }

  public static Optional<OwnerReference> controlPlaneOf(HasMetadata object) {
    return owner(object, CONTROL_PLANE_GROUP, HasMetadata.getKind(KamajiControlPlane.class));
  }

  /** Whether the control plane or its Cluster is paused. A deletion then destroys nothing. */
  public static boolean isPaused(HasMetadata controlPlane, Optional<Cluster> cluster) {
    return Annotations.on(controlPlane, PAUSED).isPresent()
        || cluster
            .filter(
                found -> found.isPaused() || found.metadata().getAnnotations().containsKey(PAUSED))
            .isPresent();
  }

  public static boolean isDeletedForMove(HasMetadata object) {
    return object.isMarkedForDeletion() && Annotations.on(object, DELETE_FOR_MOVE).isPresent();
  }

  private static Optional<OwnerReference> owner(HasMetadata object, String group, String kind) {
    return object.getMetadata().getOwnerReferences().stream()
        .filter(
            owner -> owner.getKind().equals(kind) && owner.getApiVersion().startsWith(group + "/"))
        .findFirst();
  }
}
