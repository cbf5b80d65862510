package io.kamaji.value;

/** The exchange by which the operator sees that a tenant's address leads to that tenant's waker. */
public final class WakerProbe {
  public static final String ANSWER = "yes\n";

  private WakerProbe() {}

  /** Its first byte tells it from a TLS record. */
  public static String question(String tenantUid) {
    return "kamaji waker of " + tenantUid + "?\n";
  }
}
