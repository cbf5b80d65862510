package io.kamaji.api;

/** Annotation keys that concern a tenant's data, and its claim on that data. */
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

  /** On a tenant: FROM=TO, if its spec names a store from which a drain has sent it to another. */
  public static final String DRAINED = "kamaji.clastix.io/drained";

  /** On a tenant: the DataStores, joined by commas, from which its copies are to be removed. */
  public static final String REMOVE_COPIES = "kamaji.clastix.io/remove-copies";

  /** On a tenant: each new value stops its pods, and makes its watchers list again. */
  public static final String EXPIRE_WATCHES = "kamaji.clastix.io/expire-watches";

  /** On a tenant: the value of {@link #EXPIRE_WATCHES} that has been carried out. */
  public static final String EXPIRE_WATCHES_USED = "kamaji.clastix.io/expire-watches-used";

  /** On a tenant: the operator's own such request, which Git must not be able to overwrite. */
  public static final String EXPIRING_WATCHES = "kamaji.clastix.io/expiring-watches";

  /**
   * On a tenant: the last occasion on which its revision went back. On a Node: a hash of that, once
   * its kubelet has been seen to follow the tenant again.
   */
  public static final String REVISION_WENT_BACK = "kamaji.clastix.io/revision-went-back";

  private StoreAnnotations() {}
}
