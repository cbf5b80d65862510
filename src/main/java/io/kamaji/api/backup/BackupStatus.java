package io.kamaji.api.backup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** How far a backup has come. */
public record BackupStatus(
    @JsonPropertyDescription("The present step, or how it ended.") @Required Phase phase,
    @JsonPropertyDescription("What it is doing or waiting for, or why it failed.")
        @Nullable String message,
    @JsonPropertyDescription(ArchiveEntry.NAME) @Nullable String archive,
    @JsonPropertyDescription("Keys written so far.") long keys,
    @JsonPropertyDescription("Size of the archive.") long bytes,
    @JsonPropertyDescription("The path on the API server from which kubectl kamaji takes the file.")
        @Nullable String filePath,
    @JsonPropertyDescription("When the step began.") @Nullable String since,
    @JsonPropertyDescription(ArchiveEntry.TIME) @Nullable String time,
    @JsonPropertyDescription(ArchiveEntry.CLUSTER) @Nullable String cluster,
    @JsonPropertyDescription(ArchiveEntry.SHA256) @Nullable String sha256,
    @JsonPropertyDescription(ArchiveEntry.KEY_ID) @Nullable String keyID) {

  /** The status of a backup that has no archive yet. */
  public static BackupStatus of(Phase phase, String message, long keys, @Nullable String since) {
    return new BackupStatus(phase, message, null, keys, 0, null, since, null, null, null, null);
  }

  /** The status of a backup whose archive is complete. An archive sent to a file has no name. */
  public static BackupStatus of(Phase phase, String message, ArchiveEntry entry, String since) {
    return new BackupStatus(
        phase,
        message,
        entry.archive().isEmpty() ? null : entry.archive(),
        requireNonNullElse(entry.keys(), 0L),
        entry.bytes(),
        null,
        since,
        entry.time(),
        entry.cluster(),
        entry.sha256(),
        entry.keyID());
  }

  /** This status in another phase, with the same archive. */
  public BackupStatus in(Phase next, String text, @Nullable String path, String now) {
    return new BackupStatus(
        next, text, archive, keys, bytes, path, now, time, cluster, sha256, keyID);
  }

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
