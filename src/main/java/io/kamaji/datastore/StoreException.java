package io.kamaji.datastore;

import io.kamaji.value.StoreFailure;

/** The store did not answer, or refused the operator. The message is fit for status. */
public final class StoreException extends RuntimeException {
  private final StoreFailure failure;

  public StoreException(String message) {
    this(StoreFailure.Unreachable, message);
  }

  public StoreException(StoreFailure failure, String message) {
    super(message);
    this.failure = failure;
  }

  public StoreFailure failure() {
    return failure;
  }
}
