package io.kamaji.model.condition;

/**
 * Ends a pass because the resource must wait for something. The message gives the cause and the
 * remedy. It must hold nothing that varies between passes, or status would be rewritten forever.
 */
public final class Blocked extends RuntimeException {
  private final String reason;

  public Blocked(String reason, String explanation) {
    super(explanation, null, false, false);
    this.reason = reason;
  }

  public Blocked(Verdict verdict) {
    this(verdict.reason(), verdict.message());
  }

  public Verdict verdict() {
    return Verdict.no(reason, String.valueOf(getMessage()));
  }
}
