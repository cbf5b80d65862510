package io.kamaji.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import io.kamaji.model.validation.SizeLimits;
import io.vertx.ext.web.RoutingContext;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An admission.k8s.io/v1 AdmissionReview, with objects left as trees until a rule needs them. */
record Review(
    String apiVersion, String kind, @Nullable Request request, @Nullable Response response) {

  interface Rule {
    Response judge(Request request);
  }

  record Request(String uid, JsonNode object, @Nullable JsonNode oldObject) {
    TenantControlPlane tenant() {
      return Json.read(object, TenantControlPlane.class);
    }

    <T> Optional<T> old(Class<T> type) {
      return Optional.ofNullable(oldObject)
          .filter(JsonNode::isObject)
          .map(tree -> Json.read(tree, type));
    }

    /**
     * Whether this is an update that leaves the spec alone. Those are always allowed, so that the
     * finalizers and labels of an invalid object can still be changed.
     */
    boolean keepsSpec() {
      return oldObject != null
          && oldObject.isObject()
          && oldObject.path("spec").equals(object.path("spec"));
    }

    /** Empty for a creation. */
    JsonNode oldTree() {
      return requireNonNullElse(oldObject, Json.object());
    }

    /** Throws {@link InvalidField}. */
    void checkSize() {
      SizeLimits.check(oldTree().path("spec"), object.path("spec"));
    }

    Response allow(List<String> warnings) {
      return new Response(uid, true, null, null, null, warnings);
    }

    Response patch(List<PatchOperation> patch) {
      String encoded = Base64.getEncoder().encodeToString(Json.write(patch).getBytes(UTF_8));
      return patch.isEmpty()
          ? allow(List.of())
          : new Response(uid, true, null, "JSONPatch", encoded, List.of());
    }

    Response deny(String message) {
      return new Response(uid, false, new Status(403, message), null, null, List.of());
    }
  }

  record Response(
      String uid,
      boolean allowed,
      @Nullable Status status,
      @Nullable String patchType,
      @Nullable String patch,
      @EmptyIfAbsent List<String> warnings) {
    void send(RoutingContext context) {
      context
          .response()
          .putHeader("Content-Type", "application/json")
          .end(Json.write(new Review("admission.k8s.io/v1", "AdmissionReview", null, this)));
    }
  }

  record Status(int code, String message) {}

  static void refuseMalformed(RoutingContext context) {
    context.response().setStatusCode(400).end("expected an AdmissionReview with a request\n");
  }
}
