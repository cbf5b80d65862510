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

  /** Returns the object as it now is, or an empty one if it is not wanted. */
  Future<JsonNode> run() {
    return client
        .get(object)
        .compose(live -> object.isWanted() ? ensure(live) : remove(live))
        .recover(
            error ->
                Future.failedFuture(
                    object.origin() == GuestObject.Origin.CONFIDENTIAL_ADDON
                            && error instanceof GuestException refusal
                        ? refusal.withoutQuotes("write " + object.title())
                        : error));
  }

  private Future<JsonNode> ensure(Optional<JsonNode> found) {
    ObjectNode wanted = (ObjectNode) Json.parse(object.body());
    if (found.isEmpty()) {
      return client.apply(object, wanted);
    }
    JsonNode live = found.get();
    if (object.isAddon() && isOperators(live)) {
      return Future.failedFuture(
          new GuestException(
              "cannot write "
                  + object.title()
                  + " for an add-on, since it maintains that object itself",
              GuestException.OUR_REFUSAL));
    }
    object.preservedFields().forEach(field -> field.carry(live, wanted));
    if (Desired.isMetBy(wanted, live)) {
      return Future.succeededFuture(live);
    }
    // An add-on's object may hold data, so it is never deleted to make a write succeed.
    return write(live, wanted)
        .recover(
            error ->
                GuestException.hasCode(error, INVALID) && !object.isAddon()
                    ? forceWrite(live, wanted, error)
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

  /** Undoes an edit that has made the API server refuse our apply as invalid. */
  private Future<JsonNode> forceWrite(JsonNode live, JsonNode wanted, Throwable refusal) {
    // Someone has re-created the object with another value in an immutable field.
    if (Stream.of("/roleRef", "/spec/selector/matchLabels", "/addressType")
            .anyMatch(field -> !live.at(field).equals(wanted.at(field)))
        || live.path("immutable").asBoolean()) {
      return client
          .merge(object, labelled(Json.object()))
          .compose(unused -> client.delete(object))
          .compose(unused -> client.apply(object, wanted));
    }
    // If the key of a list entry was edited, such as a port's number, an apply adds ours beside it.
    return wanted.has("spec")
        ? client
            .merge(object, Json.object().set("spec", wanted.get("spec")))
            .compose(merged -> write(merged, wanted))
        : Future.failedFuture(refusal);
  }

  // An object without our label is an add-on that the user installed under the same name.
  private Future<JsonNode> remove(Optional<JsonNode> live) {
    boolean ours = live.isPresent() && (!object.labelled() || isOperators(live.get()));
    return ours ? client.delete(object).map(Json.object()) : Future.succeededFuture(Json.object());
  }

  private static boolean isOperators(JsonNode live) {
    JsonNode labels = live.at("/metadata/labels");
    return Labels.PROJECT_VALUE.equals(labels.path(Labels.PROJECT).asText())
        && !labels.has(Labels.ADDON);
  }
}
