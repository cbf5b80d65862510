package io.kamaji.datastore;

/** A store would refuse an import. The message says why, and nothing has been written. */
public final class DoesNotFitException extends RuntimeException {
  public DoesNotFitException(String message) {
    super(message, null, false, false);
  }
}
