package io.kamaji.guest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.kube.write.Desired;
import io.kamaji.kube.write.FieldManagers;
import io.vertx.core.Future;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings one object inside a tenant in line with the plan, writing only if it differs. */
record ObjectRepair(GuestClient client, GuestObject object) {
  private static final int INVALID = 422;

  /** Gives the object as it now is; an empty one if it is not wanted. */
  Future<JsonNode> run() {
    return client.get(object).compose(live -> object.isWanted() ? ensure(live) : remove(live));
  }

  private Future<JsonNode> ensure(Optional<JsonNode> found) {
    ObjectNode wanted = (ObjectNode) Json.parse(object.body());
    if (found.isEmpty()) {
      return client.apply(object, wanted);
    }
    JsonNode live = found.get();
    object.keeps().forEach(keep -> keep.carry(live, wanted));
    if (Desired.isMetBy(wanted, live)) {
      return Future.succeededFuture(live);
    }
    return write(live, wanted)
        .recover(
            error ->
                GuestException.hasCode(error, INVALID)
                    ? overrule(live, wanted, error)
                    : Future.failedFuture(error));
  }

  private Future<JsonNode> write(JsonNode live, JsonNode wanted) {
    return FieldManagers.takeover(live)
        .map(patch -> client.merge(object, labelled(patch)))
        .orElse(Future.succeededFuture(live))
        .compose(unused -> client.apply(object, wanted));
  }

  /** The label is what lets our writes past the tenant's write limits. */
  private static ObjectNode labelled(ObjectNode patch) {
    patch.withObject("/metadata/labels").put(Labels.PROJECT, Labels.PROJECT_VALUE);
    return patch;
  }

  /** For the edits that an apply cannot undo. */
  private Future<JsonNode> overrule(JsonNode live, JsonNode wanted, Throwable refusal) {
    // Someone has made the object anew, with another value in a field that cannot be changed.
    if (Stream.of("/roleRef", "/spec/selector/matchLabels", "/addressType")
            .anyMatch(field -> !live.at(field).equals(wanted.at(field)))
        || live.path("immutable").asBoolean()) {
      return client
          .merge(object, labelled(Json.object()))
          .compose(unused -> client.delete(object))
          .compose(unused -> client.apply(object, wanted));
    }
    // With the key of a list entry edited, such as a port's number, an apply adds ours beside it.
    return wanted.has("spec")
        ? client
            .merge(object, Json.object().set("spec", wanted.get("spec")))
            .compose(merged -> write(merged, wanted))
        : Future.failedFuture(refusal);
  }

  // An add-on that the user installed under the same name is theirs.
  private Future<JsonNode> remove(Optional<JsonNode> live) {
    boolean ours =
        live.filter(
                found ->
                    !object.labelled()
                        || found
                            .at("/metadata/labels")
                            .path(Labels.PROJECT)
                            .asText()
                            .equals(Labels.PROJECT_VALUE))
            .isPresent();
    return ours ? client.delete(object).map(Json.object()) : Future.succeededFuture(Json.object());
  }
}
