package io.kamaji.api;

/** Annotation keys that concern a tenant's claim on its data. */
public final class StoreAnnotations {
  public static final String TAKE_OVER = "kamaji.clastix.io/take-over";
  public static final String SERVE_COPY = "kamaji.clastix.io/serve-copy";

  /** On a DataStore: the unclaimed schemas that a migration may empty, each as NAMESPACE/SCHEMA. */
  public static final String ALLOW_CLEANUP = "kamaji.clastix.io/allow-cleanup";

  /** On a DataStore: its tenants trust one another, so its etcd need not isolate them. */
  public static final String SHARED_BY_TRUSTED_PARTIES =
      "kamaji.clastix.io/shared-by-trusted-parties";

  /** On a tenant: its data is missing, so its pods stay stopped even if the store goes down. */
  public static final String DATA_MISSING = "kamaji.clastix.io/data-missing";

  /** On a tenant: this operator added the finalizer, so it is no sign of a backup of Kamaji's. */
  public static final String OWN_FINALIZER = "kamaji.clastix.io/own-finalizer";

  private StoreAnnotations() {}
}
