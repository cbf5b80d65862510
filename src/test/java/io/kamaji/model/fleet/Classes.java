package io.kamaji.model.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;

/** TenantClasses as the API server would store them. */
final class Classes {
  private static final JsonNode SCHEMA = Manifests.schema(TenantClass.class);

  private Classes() {}

  static TenantClass of(String... edits) {
    return Json.read(
        Manifests.stored(
            SCHEMA,
            "{metadata: {name: gold, generation: 1}, spec: {namespaceSelector: {}}}",
            edits),
        TenantClass.class);
  }
}
