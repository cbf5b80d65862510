package io.kamaji.api;

/** Finalizer names, the same as Kamaji's. */
public final class Finalizers {
  public static final String TENANT = "finalizer.kamaji.clastix.io";

  /** Only Kamaji adds this one; we release it. */
  public static final String TENANT_SOOT = "finalizer.kamaji.clastix.io/soot";

  public static final String DATASTORE_SECRET = "finalizer.kamaji.clastix.io/datastore-secret";
  public static final String DATASTORE = "kamaji.clastix.io/TenantControlPlane";

  public static final String CLASS = "kamaji.clastix.io/class-in-use";
  public static final String LOCAL_TENANT = "kamaji.clastix.io/local-tenant";
  public static final String REMOTE_TENANT = "ecr.kamaji.clastix.io/finalizer";

  private Finalizers() {}
}
