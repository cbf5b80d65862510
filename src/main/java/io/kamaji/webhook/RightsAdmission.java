package io.kamaji.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.capi.Mapping;
import io.kamaji.model.rights.GuardedFields;
import io.kamaji.model.rights.Right;
import io.kamaji.model.tenant.Adoption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges the requests of users who lack a right. The API server checks the right in the webhook's
 * match condition, and each right has its own path. An answer therefore depends only on the
 * request, and a forged request learns nothing about the cluster.
 */
final class RightsAdmission {
  private static final String REMOTE_FIELD = "deployment.externalClusterReference";

  private static final String STATUS_DENIAL =
      "status: only someone who may write it in every namespace can change it, since the operator"
          + " takes stores and schemas from there";

  private RightsAdmission() {}

  /** The rule for each path. The paths must match the chart's {@code _rights-fields.tpl}. */
  static Map<String, Review.Rule> rules() {
    Map<String, Review.Rule> rules = new HashMap<>();
    for (Right right : Right.values()) {
      rules.put("/rights/tenant-" + right.resource(), request -> tenant(right, request));
      rules.put(
          "/rights/control-plane-" + right.resource(), request -> controlPlane(right, request));
      // The spec in the archive is known only later, so the restore is annotated with each right
      // that its author lacks.
      rules.put(
          "/rights/restore-" + right.resource(),
          request -> annotate(request, right.lackingAnnotation()));
    }
    rules.put("/rights/control-plane-kubeconfig", RightsAdmission::kubeconfig);
    // Without the annotation, a new tenant could pose as one that has always run without egress
    // rules, and get none.
    rules.put("/rights/tenant-egress", request -> annotate(request, Egress.ANNOTATION));
    rules.put("/rights/control-plane-egress", request -> annotate(request, Egress.ANNOTATION));
    rules.put("/rights/tenant-pods", request -> annotate(request, Annotations.PODS_RESTRICTED));
    rules.put("/rights/status", request -> request.deny(STATUS_DENIAL));
    return rules;
  }

  private static Review.Response tenant(Right lacking, Review.Request request) {
    List<String> fields =
        GuardedFields.changed(
            lacking, request.oldTree().path("spec"), request.object().path("spec"));
    if (!fields.isEmpty()) {
      return request.deny(lacking.neededFor(prefixed("spec", fields)));
    }
    if (lacking == Right.DEPLOYMENTS
        && wouldKeepKamajisDefaults(request.tenant())
        && request
            .old(TenantControlPlane.class)
            .filter(RightsAdmission::wouldKeepKamajisDefaults)
            .isEmpty()) {
      return request.deny(
          "metadata: the tenant would count as one that Kamaji made, whose pods run as root. That"
              + " is only for someone who may create deployments in this namespace; others need the"
              + " annotation "
              + Annotations.USE_DEFAULTS
              + "=true");
    }
    return request.allow(List.of());
  }

  private static Review.Response controlPlane(Right lacking, Review.Request request) {
    List<String> fields = controlPlaneFields(lacking, request);
    return fields.isEmpty()
        ? request.allow(List.of())
        : request.deny(lacking.neededFor(prefixed(specPath(request), fields)));
  }

  /**
   * In a remote cluster, objects are created with the rights of its kubeconfig, so changing a
   * guarded field needs access to that kubeconfig.
   */
  private static Review.Response kubeconfig(Review.Request request) {

    List<String> fields = new ArrayList<>();
    for (String field : List.of(REMOTE_FIELD, "className", "addons.manifests")) {
      String pointer = Json.pointer(specPath(request) + "." + field);
      if (!request.object().at(pointer).equals(request.oldTree().at(pointer))) {
        fields.add(field);
      }
    }
    Arrays.stream(Right.values())
        .forEach(right -> fields.addAll(controlPlaneFields(right, request)));
    return fields.isEmpty()
        ? request.allow(List.of())
        : request.deny(
            String.join(", ", prefixed(specPath(request), fields))
                + ": only someone who may get the Secret with the other cluster's kubeconfig can"
                + " set or change this");
  }

  private static Review.Response annotate(Review.Request request, String annotation) {
    JsonNode present = request.object().at("/metadata/annotations");
    JsonNode annotations =
        (present instanceof ObjectNode given ? given.deepCopy() : Json.object())
            .put(annotation, "true");
    return request.patch(List.of(PatchOperation.add("/metadata/annotations", annotations)));
  }

  private static List<String> controlPlaneFields(Right right, Review.Request request) {
    String spec = Json.pointer(specPath(request));
    return GuardedFields.changed(
        right, request.oldTree().at(spec), request.object().at(spec), Mapping::sourceOf);
  }

  /**
   * Looks only at the tenant's metadata. Secrets that pose as Kamaji's are overruled by the
   * annotation that {@code /rights/tenant-pods} adds.
   */
  private static boolean wouldKeepKamajisDefaults(TenantControlPlane tenant) {
    return new Adoption(tenant).timeToRecord(() -> false, Instant.EPOCH).isPresent()
        && !Annotations.isTrue(tenant, Annotations.USE_DEFAULTS);
  }

  private static String specPath(Review.Request request) {
    return request.object().path("kind").asText().equals("KamajiControlPlaneTemplate")
        ? "spec.template.spec"
        : "spec";
  }

  private static List<String> prefixed(String path, List<String> fields) {
    return fields.stream().map(field -> path + "." + field).toList();
  }
}
