package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;

/** The archives that were found. */
public record ListingStatus(
    @JsonPropertyDescription("How it ended.") @Required Phase phase,
    @JsonPropertyDescription("How many were found, or why it failed.") @Required String message,
    @JsonPropertyDescription("The newest 500 at most, newest first.") @EmptyIfAbsent
        List<ArchiveEntry> archives) {

  public enum Phase {
    Completed,
    Failed
  }
}
