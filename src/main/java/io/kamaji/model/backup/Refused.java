package io.kamaji.model.backup;

/** Ends a backup or a restore for good, because no waiting would help. */
public final class Refused extends RuntimeException {
  public Refused(String message) {
    super(message, null, false, false);
  }
}
