package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** How far a tenant's migration has come. A restarted operator resumes from this status. */
public record MigrationStatus(
    @JsonPropertyDescription("The DataStore that the data comes from.") @Required String source,
    @JsonPropertyDescription("The DataStore that it goes to.") @Required String target,
    @JsonPropertyDescription("The present step, or how the move ended.") @Required Phase phase,
    @JsonPropertyDescription("When the step began.") @Required String since,
    @JsonPropertyDescription("When the source began to refuse writes.") @Nullable String frozenAt,
    @JsonPropertyDescription("Keys copied so far.") long keysCopied,
    @JsonPropertyDescription(
            "Value of the annotation kamaji.clastix.io/retry-migration when the move began.")
        @Nullable String attempt,
    @JsonPropertyDescription("Why the move failed, or why it cannot go back.")
        @Nullable String failure) {
  /** From Starting onwards, the tenant's main store is the target, unless the migration fails. */
  public enum Phase {
    Preparing,
    Copying,
    Stopping,
    Starting,
    Returning,
    Completed,
    Failed,
    Abandoned;

    public boolean isUnderWay() {
      return compareTo(Completed) < 0;
    }
  }
}
