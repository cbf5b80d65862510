package io.kamaji.model.condition;

/**
 * Ends a pass with something that the tenant must wait for. The message says the cause and what to
 * do, and holds nothing that varies between passes, so that status comes to rest.
 */
public final class Blocked extends RuntimeException {
  private final String reason;
  private final String explanation;

  public Blocked(String reason, String explanation) {
    super(explanation, null, false, false);
    this.reason = reason;
    this.explanation = explanation;
  }

  public Blocked(Verdict verdict) {
    this(verdict.reason(), verdict.message());
  }

  public Verdict verdict() {
    return Verdict.no(reason, explanation);
  }
}
