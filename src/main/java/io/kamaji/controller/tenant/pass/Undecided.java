package io.kamaji.controller.tenant.pass;

/**
 * Ends a pass that cannot yet improve on the tenant's status: a check is under way, and its end
 * starts the next pass. It is why a restart writes nothing.
 */
public final class Undecided extends RuntimeException {
  public Undecided() {
    super(null, null, false, false);
  }
}
