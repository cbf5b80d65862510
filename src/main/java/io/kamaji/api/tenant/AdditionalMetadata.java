package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.kamaji.json.EmptyIfAbsent;
import java.util.Map;

/** Labels and annotations that the user adds to an object of ours. */
public record AdditionalMetadata(
    @JsonPropertyDescription("Labels to add.") @EmptyIfAbsent Map<String, String> labels,
    @JsonPropertyDescription("Annotations to add.") @EmptyIfAbsent
        Map<String, String> annotations) {
  public static final AdditionalMetadata NONE = new AdditionalMetadata(Map.of(), Map.of());
}
