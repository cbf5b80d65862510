package io.kamaji.model.generator;

import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;

/** Generators for the tests of this package. */
final class Generators {
  private Generators() {}

  static KubeconfigGenerator withSpec(String spec) {
    return of("{metadata: {name: ops, generation: 3}, spec: " + spec + "}");
  }

  static KubeconfigGenerator of(String manifest) {
    return Json.read(Manifests.yaml(manifest), KubeconfigGenerator.class);
  }
}
