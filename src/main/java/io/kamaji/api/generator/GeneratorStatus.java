package io.kamaji.api.generator;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator reports about a generator. */
public record GeneratorStatus(
    @JsonPropertyDescription("Generation of the spec that was acted on.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("How many tenants are selected.") @Required @Default("0")
        int resources,
    @JsonPropertyDescription("How many of them have a kubeconfig that is up to date.")
        @Required
        @Default("0")
        int availableResources,
    @JsonPropertyDescription("Why the others have none. A long list is cut short.") @EmptyIfAbsent
        List<Fault> errors) {

  public record Fault(
      @JsonPropertyDescription(
              "The tenant, as NAMESPACE/NAME, or the generator's name if the fault is its own.")
          @Required
          String resource,
      @JsonPropertyDescription("The cause.") @Required String message) {}
}
