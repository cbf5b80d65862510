package io.kamaji.model.capi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import java.util.Optional;

/** Control planes, Clusters and their tenants as the API server would store them. */
final class ControlPlanes {
  static final JsonNode SCHEMA = Manifests.schema(KamajiControlPlane.class);
  static final String OWNED =
      "metadata: {ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1alpha1, kind:"
          + " KamajiControlPlane, name: alpha, uid: kcp-uid, controller: true}]}";
  static final Cluster CLUSTER = cluster("{}");

  private static final String PLAIN =
      """
      metadata: {name: alpha, namespace: team, uid: kcp-uid, generation: 1}
      spec: {version: 1.34.3}
      """;

  private ControlPlanes() {}

  static KamajiControlPlane controlPlane(String... edits) {
    return Json.read(Manifests.stored(SCHEMA, PLAIN, edits), KamajiControlPlane.class);
  }

  static Cluster cluster(String spec) {
    return Json.read(
        Manifests.yaml("{metadata: {name: golf, namespace: team}, spec: " + spec + "}"),
        Cluster.class);
  }

  static TenantPlan plan(KamajiControlPlane controlPlane, TenantControlPlane live) {
    return TenantPlan.of(new ControlPlaneEndpoints(controlPlane, CLUSTER, Optional.of(live)));
  }

  /** The tenant that a control plane made, after these edits by others. */
  static TenantControlPlane made(KamajiControlPlane controlPlane, String... edits) {
    return edited(
        TenantPlan.of(new ControlPlaneEndpoints(controlPlane, CLUSTER, Optional.empty())).wanted(),
        edits);
  }

  static TenantControlPlane edited(TenantControlPlane tenant, String... edits) {
    return Json.read(
        Manifests.stored(MissingNode.getInstance(), Json.write(tenant), edits),
        TenantControlPlane.class);
  }
}
