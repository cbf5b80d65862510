package io.kamaji.guest;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.value.GuestPlan;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells from its status whether an add-on's object does its job. Other kinds only have to exist.
 */
final class ObjectHealth {
  private static final Map<String, Predicate<JsonNode>> BY_KIND_PATH =
      Map.of(
          "/apis/apps/v1/deployments", live -> hasRolledOut(live, "availableReplicas"),
          "/apis/apps/v1/statefulsets", live -> hasRolledOut(live, "readyReplicas"),
          "/apis/apps/v1/daemonsets",
              live -> GuestObject.podsOf(live).filter(GuestPlan.ReadyPods::areAll).isPresent(),
          "/apis/batch/v1/jobs", live -> holds(live, "Complete"),
          "/apis/apiregistration.k8s.io/v1/apiservices", live -> holds(live, "Available"),
          "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
              live -> holds(live, "Established"));

  private ObjectHealth() {}

  static boolean judges(String kindPath) {
    return BY_KIND_PATH.containsKey(kindPath);
  }

  static boolean isHealthy(String kindPath, JsonNode live) {
    return BY_KIND_PATH.getOrDefault(kindPath, any -> true).test(live);
  }

  private static boolean hasRolledOut(JsonNode live, String working) {
    JsonNode status = live.path("status");
    return status.path("observedGeneration").equals(live.at("/metadata/generation"))
        && Stream.of("replicas", "updatedReplicas", working)
            .allMatch(count -> status.path(count).asInt() == live.at("/spec/replicas").asInt());
  }

  private static boolean holds(JsonNode live, String type) {
    return live.at("/status/conditions")
        .valueStream()
        .anyMatch(
            found ->
                found.path("type").asText().equals(type)
                    && found.path("status").asText().equals("True"));
  }
}
