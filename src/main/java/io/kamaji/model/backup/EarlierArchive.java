package io.kamaji.model.backup;

import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.TenantBackup;
import java.time.Duration;
import java.time.Instant;

/** Whether an archive that bears a backup's name shows that the backup has run. */
public final class EarlierArchive {
  /** The same schedule in another management cluster writes its archive within this time. */
  private static final Duration SAME_RUN = Duration.ofMinutes(10);

  private EarlierArchive() {}

  public static boolean belongsTo(TenantBackup backup, ArchiveEntry entry) {
    if (backup.written().isPresent()) {
      return backup.written().get().equals(entry.archive());
    }
    // This object's own attempt, which counts only if the server kept its description.
    if (backup.archive().equals(entry.archive())) {
      return entry.sha256() != null;
    }
    // GitOps re-creates an object without its annotations, so only its name can identify it.
    if (!backup.getMetadata().getLabels().containsKey(TenantBackup.SCHEDULE)) {
      return true;
    }
    // A scheduled backup comes back with its annotation, unless its archive is of version 1.
    return entry.sha256() == null
        && Instant.parse(entry.time())
            .plus(SAME_RUN)
            .isBefore(Instant.parse(backup.getMetadata().getCreationTimestamp()));
  }
}
