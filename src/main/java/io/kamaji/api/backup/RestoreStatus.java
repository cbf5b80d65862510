package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** How far a restore has come. A new operator goes on from this. */
public record RestoreStatus(
    @JsonPropertyDescription(
            "The present step, or how it ended. Before Stopping, nothing has been changed.")
        @Required
        Phase phase,
    @JsonPropertyDescription("What it is doing or waiting for, or why it failed.")
        @Nullable String message,
    @JsonPropertyDescription("Whose CAs and service-account key the tenant ends up with.")
        @Nullable Pki pki,
    @JsonPropertyDescription("UID of the tenant, once it is held.") @Nullable String tenantUID,
    @JsonPropertyDescription("The path on the API server to which kubectl kamaji sends the file.")
        @Nullable String filePath) {

  public static final RestoreStatus EMPTY =
      new RestoreStatus(Phase.Verifying, null, null, null, null);

  /** Named as on the wire. */
  public enum Phase {
    Verifying,
    Stopping,
    Importing,
    Starting,
    Completed,
    Failed;

    public boolean isOver() {
      return this == Completed || this == Failed;
    }
  }

  /** Named as on the wire. */
  public enum Pki {
    /** The archive's replace whatever the tenant has. */
    Archived,
    /** The tenant is the archive's own; only what it has lost comes from there. */
    Kept,
    /** None come from the archive. */
    New
  }

  public RestoreStatus in(Phase next, String text) {
    return new RestoreStatus(next, text, pki, tenantUID, null);
  }

  public RestoreStatus saying(String text) {
    return in(phase, text);
  }
}
