package io.kamaji.backup;

/** An archive or its key will never do. The message is fit for status. */
public final class ArchiveException extends RuntimeException {
  ArchiveException(String message) {
    super(message, null, false, false);
  }
}
