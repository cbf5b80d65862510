package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.backup.ArchiveException;
import io.kamaji.backup.BucketException;
import io.kamaji.backup.SpoolFullException;
import io.kamaji.datastore.StoreException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;
import org.jboss.logging.Logger;

/**
 * Why a backup or a restore did not go on.
 *
 * @param permanent whether trying again is of no use
 */
public record BackupFailure(String message, boolean permanent) {
  private static final Logger LOG = Logger.getLogger(BackupFailure.class);

  /** Rethrows a lost race or a cancellation, neither of which belongs in the status. */
  static BackupFailure of(RuntimeException error) {
    if (ApiErrors.isConflict(error) || error instanceof CancellationException) {
      throw error;
    }
    String text = String.valueOf(error.getMessage());
    if (error instanceof Refused || error instanceof Blocked) {
      return new BackupFailure(text, error instanceof Refused);
    }
    if (error instanceof ArchiveException) {
      return new BackupFailure("Refused, since " + text + ".", true);
    }
    if (error instanceof SpoolFullException) {
      return new BackupFailure("Waiting, since " + text + ".", false);
    }
    if (error instanceof InvalidField) {
      return new BackupFailure("The tenant's " + text, true);
    }
    if (error instanceof StoreException) {
      return new BackupFailure("Waiting for the DataStore: " + text, false);
    }
    if (error instanceof BucketException) {
      return new BackupFailure("Waiting for the storage: " + text + ".", false);
    }
    if (error instanceof UncheckedIOException failure) {
      return new BackupFailure(
          "The archive cannot be moved through --tmp-directory: " + failure.getCause(), false);
    }
    if (error instanceof NameTakenException) {
      return new BackupFailure(text, false);
    }
    if (error instanceof KubernetesClientException refusal) {
      return new BackupFailure(
          "Waiting for the management cluster: " + ApiErrors.describe(refusal), false);
    }
    LOG.error("a backup or restore failed", error);
    return new BackupFailure("The operator failed; its log has the details.", false);
  }
}
