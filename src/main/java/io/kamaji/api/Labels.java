package io.kamaji.api;

/** Label keys and values that other tools select on. */
public final class Labels {
  public static final String PROJECT = "kamaji.clastix.io/project";
  public static final String PROJECT_VALUE = "kamaji";
  public static final String NAME = "kamaji.clastix.io/name";
  public static final String COMPONENT = "kamaji.clastix.io/component";
  public static final String CERTIFICATE_LIFECYCLE =
      "kamaji.clastix.io/certificate_lifecycle_controller";

  /** On a waker's pod: the value of the operator's flag {@code --waker}. */
  public static final String WAKER = "kamaji.clastix.io/waker";

  /** In the selector of a Service that must not lead to its tenant's pods yet. No pod has it. */
  public static final String WITHHELD = "kamaji.clastix.io/withheld";

  /** Prefix of the pod labels whose change causes a rollout. */
  public static final String POD_INPUT_PREFIX = "component.kamaji.clastix.io/";

  /** On an object inside a tenant: the add-on whose manifests hold it. */
  public static final String ADDON = "kamaji.clastix.io/addon";

  private Labels() {}
}
