package io.kamaji.backup;

/** An archive or its key is unusable, and no retry would help. The message is fit for status. */
public final class ArchiveException extends RuntimeException {
  ArchiveException(String message) {
    super(message, null, false, false);
  }
}
