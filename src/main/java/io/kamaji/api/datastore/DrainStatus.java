package io.kamaji.api.datastore;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;

/** How far a drain has come. */
public record DrainStatus(
    @JsonPropertyDescription("When the drain began.") @Required String since,
    @JsonPropertyDescription("The tenants that have left since then.") int moved,
    @JsonPropertyDescription("The tenants that still use the store, with those that are moving.")
        int remaining,
    @JsonPropertyDescription("The tenants that are moving, as NAMESPACE/NAME.") @EmptyIfAbsent
        List<String> moving,
    @JsonPropertyDescription("The tenants that have left, and whose copy is still here.")
        int copies) {}
