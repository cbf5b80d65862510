package io.kamaji.guest;

import io.kamaji.limit.OneLine;

/** A tenant's API server did not answer, or refused a request. The message is fit for status. */
public final class GuestException extends RuntimeException {
  static final int NO_ANSWER = 0;

  /** The answer was over our own limit. No HTTP status is negative. */
  static final int TOO_LARGE = -1;

  /** The server has no such kind, which is also so for a moment after its CRD is created. */
  static final int NOT_SERVED = -2;

  /** We do not make the request, because of what the server has said. */
  static final int OUR_REFUSAL = -3;

  private final int code;

  GuestException(String message, int code) {
    // The message quotes the tenant's server, and goes to status, Events and the log.
    super(OneLine.of(message, 1024), null, false, false);
    this.code = code;
  }

  public boolean answered() {
    return code != NO_ANSWER;
  }

  public boolean isKindMissing() {
    return code == NOT_SERVED;
  }

  /**
   * The same failure in words that quote nothing, since a server may repeat a value that it
   * refuses.
   */
  GuestException withoutQuotes(String action) {
    return code > 0
        ? new GuestException(
            "cannot %s: status %d. The server's message is left out, as it could quote a secret"
                .formatted(action, code),
            code)
        : this;
  }

  static boolean hasCode(Throwable error, int code) {
    return error instanceof GuestException refusal && refusal.code == code;
  }
}
