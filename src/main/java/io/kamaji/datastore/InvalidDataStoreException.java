package io.kamaji.datastore;

/** A DataStore's spec or one of its Secrets cannot be used. */
public final class InvalidDataStoreException extends RuntimeException {
  private final String reason;

  public InvalidDataStoreException(String reason, String field, String cause) {
    super(field + ": " + cause, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
