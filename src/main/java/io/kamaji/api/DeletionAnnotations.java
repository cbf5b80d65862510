package io.kamaji.api;

/** What the operator writes on objects so that it can later tell what a deletion may destroy. */
public final class DeletionAnnotations {
  /** On a tenant or a control plane that is being deleted: why its data stays. */
  public static final String RETAINED_BECAUSE = "kamaji.clastix.io/retained-because";

  /** On a tenant or a control plane: the owners that it has had in this cluster. */
  public static final String OWNER_SEEN = "kamaji.clastix.io/owner-seen";

  /** On a Secret: who created it, {@code operator} or {@code user}. */
  public static final String MADE_BY = "kamaji.clastix.io/made-by";

  /** On a user's Secret for Cluster API: the UID of the control plane that keeps it current. */
  public static final String UPDATED_FOR = "kamaji.clastix.io/updated-for";

  /** On a control plane: its tenant has served, so a new one would lack its data. */
  public static final String SERVED = "kamaji.clastix.io/served";

  /** On a control plane: its {@link Annotations#START_EMPTY} permits no further tenant. */
  public static final String REPLACEMENT_SPENT = "kamaji.clastix.io/replacement-spent";

  private DeletionAnnotations() {}
}
