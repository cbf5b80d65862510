package io.kamaji.cli.manager;

import io.kamaji.limit.OneLine;
import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import org.jboss.logmanager.ExtLogRecord;

/**
 * Keeps each message of the log on its own line. Messages, ours and the libraries', quote users and
 * tenants, who could otherwise write lines that look like the operator's.
 */
@LoggingFilter(name = "one-line")
public final class OneLineLogs implements Filter {
  private static final int LONGEST = 4096;

  /** The limit also ends a circular chain of causes. */
  private static final int MOST_CAUSES = 8;

  @Override
  public boolean isLoggable(LogRecord record) {
    if (record instanceof ExtLogRecord extended) {
      @SuppressWarnings("deprecation") // Its successor is a formatter, which a filter lacks.
      String message = String.valueOf(extended.getFormattedMessage());
      extended.setMessage(OneLine.of(message, LONGEST), ExtLogRecord.FormatStyle.NO_FORMAT);
      extended.setParameters(null);
    }
    if (record.getThrown() != null) {
      record.setThrown(new Quoted(record.getThrown(), MOST_CAUSES));
    }
    return true;
  }

  /** An exception with the original's trace, and its type and message on one line. */
  private static final class Quoted extends Exception {
    Quoted(Throwable original, int causes) {
      super(
          OneLine.of(original.toString(), LONGEST),
          original.getCause() == null || causes == 0
              ? null
              : new Quoted(original.getCause(), causes - 1));
      setStackTrace(original.getStackTrace());
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The message names the original's type.
    public String toString() {
      return String.valueOf(getMessage());
    }
  }
}
