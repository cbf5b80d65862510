package io.kamaji.cli.plugin;

import java.io.IOException;
import java.nio.file.Path;

/** Ends a command with one line for the user, and no stack trace. */
final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CommandFailure(String message) {
    super(message);
  }

  static CommandFailure of(Path file, IOException error) {
    String cause =
        error instanceof java.nio.file.NoSuchFileException
            ? "no such file or directory"
            : error instanceof java.nio.file.AccessDeniedException
                ? "permission denied"
                : String.valueOf(error.getMessage());
    return new CommandFailure(file + ": " + cause);
  }
}
