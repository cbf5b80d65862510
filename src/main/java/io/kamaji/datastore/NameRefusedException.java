package io.kamaji.datastore;

/** The schema or user is not this tenant's to have. The message names no other tenant. */
public final class NameRefusedException extends RuntimeException {
  private final boolean invalid;

  public NameRefusedException(String message) {
    this(message, false);
  }

  private NameRefusedException(String message, boolean invalid) {
    super(message, null, false, false);
    this.invalid = invalid;
  }

  /** For a name that no tenant can have in this store, whatever the store holds. */
  public static NameRefusedException invalid(String message) {
    return new NameRefusedException(message, true);
  }

  public boolean isInvalidName() {
    return invalid;
  }
}
