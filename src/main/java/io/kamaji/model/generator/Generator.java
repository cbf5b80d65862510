package io.kamaji.model.generator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.generator.GeneratorSpec;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.pki.Profile;
import java.util.stream.IntStream;

/** A KubeconfigGenerator whose name, user and groups can work. */
public record Generator(KubeconfigGenerator resource) {
  private static final int LONGEST_LABEL = 63;
  private static final String USER = "spec.user";

  /** Throws {@link InvalidField} at the first fault that is the same for every tenant. */
  public static Generator of(KubeconfigGenerator resource) {
    Generator generator = new Generator(resource);
    if (generator.name().length() > LONGEST_LABEL) {
      throw new InvalidField(
          "metadata.name",
          "also labels the Secrets, so it must be at most " + LONGEST_LABEL + " characters");
    }
    GeneratorSpec spec = generator.spec();
    check(USER, spec.user());
    IntStream.range(0, spec.groups().size())
        .forEach(index -> check(group(index), spec.groups().get(index)));
    return generator;
  }

  public String name() {
    return resource.getMetadata().getName();
  }

  public GeneratorSpec spec() {
    return resource.getSpec();
  }

  /** The certificate for this tenant. Throws {@link InvalidField} if a path leads to no name. */
  public Profile profileFor(TenantControlPlane tenant) {
    JsonNode definition = Json.tree(tenant);
    return Profile.client(
        resolve(USER, spec().user(), definition),
        IntStream.range(0, spec().groups().size())
            .mapToObj(index -> resolve(group(index), spec().groups().get(index), definition))
            .distinct()
            .toArray(String[]::new));
  }

  private static String group(int index) {
    return "spec.groups[" + index + "]";
  }

  private static void check(String field, GeneratorSpec.Name name) {
    if (literal(name).isBlank() && path(name).isBlank()) {
      throw new InvalidField(field, "is empty; give it a stringValue or a fromDefinition");
    }
  }

  private static String resolve(String field, GeneratorSpec.Name name, JsonNode definition) {
    if (!literal(name).isBlank()) {
      return literal(name);
    }
    JsonNode found = definition;
    for (String step : path(name).split("\\.", -1)) {
      found = found.path(step);
    }
    if (found.isTextual() && !found.asText().isBlank()) {
      return found.asText();
    }
    String fault =
        found.isMissingNode() ? "is not found" : found.isTextual() ? "is empty" : "is not a string";
    throw new InvalidField(
        field + ".fromDefinition", "\"" + path(name) + "\" " + fault + " in this tenant");
  }

  private static String literal(GeneratorSpec.Name name) {
    return requireNonNullElse(name.stringValue(), "");
  }

  private static String path(GeneratorSpec.Name name) {
    return requireNonNullElse(name.fromDefinition(), "");
  }
}
