package io.kamaji.controller.tenant.pass;

/**
 * Aborts a write to a Secret that somebody has edited since this pass read it. The edit starts the
 * next pass, so this one ends without writing status.
 */
public final class SecretChangedException extends RuntimeException {
  public SecretChangedException() {
    super(null, null, false, false);
  }
}
