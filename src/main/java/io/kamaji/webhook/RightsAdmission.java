package io.kamaji.webhook;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.PatchOperation;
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
 * Judges the requests of those who lack a right. The API server has found that out, and says which
 * right by the path that it calls. So an answer follows from the request alone, and tells a caller
 * who forges one nothing about the cluster.
 */
final class RightsAdmission {
  private static final String REMOTE = "deployment.externalClusterReference";

  private static final String STATUS =
      "status: only someone who may write it in every namespace can change it, since the operator"
          + " takes stores and schemas from there";

  private RightsAdmission() {}

  /** By path, as the chart's {@code _rights-fields.tpl} names them. */
  static Map<String, Review.Rule> routes() {
    Map<String, Review.Rule> routes = new HashMap<>();
    for (Right right : Right.values()) {
      routes.put("/rights/tenant-" + right.resource(), request -> tenant(right, request));
      routes.put(
          "/rights/control-plane-" + right.resource(), request -> controlPlane(right, request));
      // The archive's spec is known only later, so a restore records what its author lacks.
      routes.put(
          "/rights/restore-" + right.resource(),
          request -> mark(request, right.lackingAnnotation()));
    }
    routes.put("/rights/control-plane-kubeconfig", RightsAdmission::kubeconfig);
    // Otherwise a new tenant could pass for one that has run without egress rules, and get none.
    routes.put("/rights/tenant-egress", request -> mark(request, Egress.ANNOTATION));
    routes.put("/rights/control-plane-egress", request -> mark(request, Egress.ANNOTATION));
    routes.put("/rights/tenant-pods", request -> mark(request, Annotations.PODS_RESTRICTED));
    routes.put("/rights/status", request -> request.deny(STATUS));
    return routes;
  }

  private static Review.Response tenant(Right lacking, Review.Request request) {
    List<String> fields =
        GuardedFields.changed(lacking, old(request).path("spec"), request.object().path("spec"));
    if (!fields.isEmpty()) {
      return request.deny(lacking.neededFor(below("spec", fields)));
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
        : request.deny(lacking.neededFor(below(specPath(request), fields)));
  }

  /** In another cluster, the objects are created with the rights of its kubeconfig. */
  private static Review.Response kubeconfig(Review.Request request) {
    String remote = Json.pointer(specPath(request) + "." + REMOTE);
    List<String> fields = new ArrayList<>();
    if (!request.object().at(remote).equals(old(request).at(remote))) {
      fields.add(REMOTE);
    }
    Arrays.stream(Right.values())
        .forEach(right -> fields.addAll(controlPlaneFields(right, request)));
    return fields.isEmpty()
        ? request.allow(List.of())
        : request.deny(
            String.join(", ", below(specPath(request), fields))
                + ": only someone who may get the Secret with the other cluster's kubeconfig can"
                + " set or change this");
  }

  private static Review.Response mark(Review.Request request, String annotation) {
    JsonNode present = request.object().at("/metadata/annotations");
    JsonNode marked =
        (present instanceof ObjectNode given ? given.deepCopy() : Json.object())
            .put(annotation, "true");
    return request.patch(
        List.of(new PatchOperation(PatchOperation.Op.ADD, "/metadata/annotations", null, marked)));
  }

  private static List<String> controlPlaneFields(Right right, Review.Request request) {
    String spec = Json.pointer(specPath(request));
    return GuardedFields.changed(
        right, old(request).at(spec), request.object().at(spec), Mapping::sourceOf);
  }

  /** By the tenant's own metadata. What its Secrets say is overruled by an annotation instead. */
  private static boolean wouldKeepKamajisDefaults(TenantControlPlane tenant) {
    return new Adoption(tenant).timeToRecord(() -> false, Instant.EPOCH).isPresent()
        && !Annotations.isTrue(tenant, Annotations.USE_DEFAULTS);
  }

  private static String specPath(Review.Request request) {
    return request.object().path("kind").asText().equals("KamajiControlPlaneTemplate")
        ? "spec.template.spec"
        : "spec";
  }

  private static JsonNode old(Review.Request request) {
    return requireNonNullElse(request.oldObject(), Json.object());
  }

  private static List<String> below(String path, List<String> fields) {
    return fields.stream().map(field -> path + "." + field).toList();
  }
}
