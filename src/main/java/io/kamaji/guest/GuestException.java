package io.kamaji.guest;

import io.kamaji.limit.OneLine;

/** A tenant's API server did not answer, or refused a request. The message is fit for status. */
public final class GuestException extends RuntimeException {
  static final int NO_ANSWER = 0;

  /** The answer was over our own limit. No HTTP status is negative. */
  static final int TOO_LARGE = -1;

  private final int code;

  GuestException(String message, int code) {
    // The message quotes the tenant's server, and goes to status, Events and the log.
    super(OneLine.of(message, 1024), null, false, false);
    this.code = code;
  }

  public boolean answered() {
    return code != NO_ANSWER;
  }

  static boolean hasCode(Throwable error, int code) {
    return error instanceof GuestException refusal && refusal.code == code;
  }
}
