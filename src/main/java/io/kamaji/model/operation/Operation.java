package io.kamaji.model.operation;

import io.kamaji.model.operation.TenantMode.Activity;

/**
 * What can be done to a tenant, and the one table that says when it may start or advance. No switch
 * here has a default, so a new operation or activity does not compile without its entries.
 */
public enum Operation {
  BACKUP,
  RESTORE,
  MIGRATE,
  UPGRADE,
  /** Of the CA, the service-account key or the encryption key. */
  ROTATE,
  DELETE;

  boolean runsDuring(Activity activity) {
    return switch (this) {
      // A backup needs complete data that stays in one store.
      case BACKUP ->
          switch (activity) {
            case MIGRATION_FAILED, ASLEEP, ROLLING_OUT, SERVING -> true;
            case DELETING, MIGRATING, RESTORING -> false;
          };
      // RESTORE and MIGRATE stop every pod, and afterwards only the newest template can start.
      case RESTORE ->
          switch (activity) {
            case RESTORING, ASLEEP, SERVING -> true;
            case DELETING, MIGRATING, MIGRATION_FAILED, ROLLING_OUT -> false;
          };
      case MIGRATE ->
          switch (activity) {
            case MIGRATING, ASLEEP, SERVING -> true;
            case DELETING, RESTORING, MIGRATION_FAILED, ROLLING_OUT -> false;
          };
      // Both change the pod template, which cannot be tried while a migration or restore has the
      // data.
      case UPGRADE, ROTATE ->
          switch (activity) {
            case MIGRATION_FAILED, ASLEEP, ROLLING_OUT, SERVING -> true;
            case DELETING, MIGRATING, RESTORING -> false;
          };
      case DELETE -> true;
    };
  }

  /** A backup only reads, and a pause must not leave a schedule with a gap. */
  boolean runsWhilePaused() {
    return switch (this) {
      case BACKUP -> true;
      case RESTORE, MIGRATE, UPGRADE, ROTATE, DELETE -> false;
    };
  }
}
