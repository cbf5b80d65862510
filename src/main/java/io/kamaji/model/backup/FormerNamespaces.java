package io.kamaji.model.backup;

import io.kamaji.api.backup.ArchiveEntry;
import java.time.Instant;
import java.util.Set;

/**
 * The earlier namespaces that had a namespace's name, and so its folder in each bucket. They may
 * have been another team's.
 *
 * @param keyIds the keys that were kept for them, and that the present one has not shown
 * @param succeededAt when the present one was created
 */
public record FormerNamespaces(Set<String> keyIds, Instant succeededAt) {
  public static final String REMEDY =
      "If that namespace was yours, an administrator can hand its kept backup keys over, by setting"
          + " their label "
          + BackupKeyCopy.OWNER
          + " to this namespace's UID.";

  /** Whether one of them wrote the archive. Format 1 names no key, so there the time decides. */
  public boolean wrote(ArchiveEntry entry) {
    return entry.keyID() == null
        ? !keyIds.isEmpty() && Instant.parse(entry.time()).isBefore(succeededAt)
        : keyIds.contains(entry.keyID());
  }
}
