package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;

/** What the last probe of a bucket found. */
public record LocationStatus(
    @JsonPropertyDescription(
            "Ready is true while the credentials can list the bucket and write to it.")
        @EmptyIfAbsent
        List<Condition> conditions) {

  public static final LocationStatus EMPTY = new LocationStatus(List.of());
}
