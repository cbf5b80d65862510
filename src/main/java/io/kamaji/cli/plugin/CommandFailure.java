package io.kamaji.cli.plugin;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Ends a command with one line for the user, and no stack trace. */
public final class CommandFailure extends RuntimeException {

  public CommandFailure(String message) {
    super(message);
  }

  public static CommandFailure of(Path file, IOException error) {
    return new CommandFailure(file + ": " + cause(error));
  }

  /**
   * The messages of these three exceptions hold only the path, so the cause is spelled out here.
   */
  private static String cause(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (error instanceof FileAlreadyExistsException) {
      return "the file exists";
    }
    return error instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(error.getMessage());
  }
}
