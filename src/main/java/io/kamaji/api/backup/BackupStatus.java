package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** How far a backup has come. */
public record BackupStatus(
    @JsonPropertyDescription("The present step, or how it ended.") @Required Phase phase,
    @JsonPropertyDescription("What it is doing or waiting for, or why it failed.")
        @Nullable String message,
    @JsonPropertyDescription(
            "The archive's name in this namespace's folder, as a restore gives it.")
        @Nullable String archive,
    @JsonPropertyDescription("Keys written so far.") long keys,
    @JsonPropertyDescription("Size of the archive.") long bytes,
    @JsonPropertyDescription("The path on the API server from which kubectl kamaji takes the file.")
        @Nullable String filePath,
    @JsonPropertyDescription("When the step began.") @Nullable String since) {

  /** Named as on the wire. */
  public enum Phase {
    Pending,
    Running,
    AwaitingTransfer,
    Completed,
    Failed;

    public boolean isOver() {
      return this == Completed || this == Failed;
    }
  }
}
