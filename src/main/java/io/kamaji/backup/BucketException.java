package io.kamaji.backup;

/** The storage did not answer, or refused. The message is fit for status. */
public final class BucketException extends RuntimeException {
  BucketException(String message) {
    super(message, null, false, false);
  }
}
