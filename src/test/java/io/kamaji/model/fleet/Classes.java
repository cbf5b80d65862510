package io.kamaji.model.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import java.util.stream.Stream;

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

  /** A tenant that is bound to a class with this template. */
  static TenantControlPlane tenantWith(String template, String... edits) {
    return Manifests.resource(
            Stream.concat(Stream.of("spec: {className: gold}"), Stream.of(edits))
                .toArray(String[]::new))
        .with(ClassAccess.firstBinding(of("spec: {template: " + template + "}"), Manifests.NOW));
  }
}
