package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** How far a restore has come. A restarted operator resumes from this status. */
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
        @Nullable String filePath,
    @JsonPropertyDescription("The state of the tenant before this restore held it.")
        @Nullable Found found,
    @JsonPropertyDescription("What the original's clients may notice, once the data is written.")
        @Nullable Clients clients) {

  public static final RestoreStatus EMPTY =
      new RestoreStatus(Phase.Verifying, null, null, null, null, null, null);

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

  /** Where the restored tenant's CAs and service-account key come from. */
  public enum Pki {
    /** The archive's keys replace any that the tenant has. */
    Archived,
    /** The archive is this tenant's own, so only keys that the tenant has lost come from it. */
    Kept,
    /** No key comes from the archive. */
    New
  }

  /** The state in which the restore found its target tenant. */
  public enum Found {
    /** The tenant does not exist, so the restore creates it. */
    Absent,
    /** The tenant has data, and goes back to it if the restore fails before writing. */
    Whole,
    /** The tenant's data is lost, or an earlier restore left it unfinished. */
    Incomplete
  }

  /** How the restored tenant differs from the original, as its workers and users would notice. */
  public record Clients(
      @JsonPropertyDescription("The original's address, if the archive has it.")
          @Nullable String previousEndpoint,
      @JsonPropertyDescription(
              "Whether the restore has set loadBalancerIP to ask for that address.")
          boolean addressRequested,
      @JsonPropertyDescription(
              "Whether kubelets and other watchers may miss events until they are restarted.")
          boolean watchersNeedRestart) {}

  public RestoreStatus in(Phase next, String text) {
    return new RestoreStatus(next, text, pki, tenantUID, null, found, clients);
  }

  public RestoreStatus awaitingFileAt(String path) {
    return new RestoreStatus(phase, message, pki, tenantUID, path, found, clients);
  }

  public RestoreStatus with(Pki chosen) {
    return new RestoreStatus(phase, message, chosen, tenantUID, filePath, found, clients);
  }

  public RestoreStatus with(Found state) {
    return new RestoreStatus(phase, message, pki, tenantUID, filePath, state, clients);
  }

  public RestoreStatus with(@Nullable Clients notice) {
    return new RestoreStatus(phase, message, pki, tenantUID, filePath, found, notice);
  }

  public RestoreStatus holding(String uid) {
    return new RestoreStatus(phase, message, pki, uid, filePath, found, clients);
  }

  public RestoreStatus saying(String text) {
    return in(phase, text);
  }
}
