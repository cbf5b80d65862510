package io.kamaji.api;

/** What the operator writes on objects so that it can later tell what a deletion may destroy. */
public final class DeletionAnnotations {
  /** On a tenant or a control plane that is being deleted: why its data stays. */
  public static final String RETAINED_BECAUSE = "kamaji.clastix.io/retained-because";

  /** On a tenant or a control plane: the owners that it has had in this cluster. */
  public static final String OWNER_SEEN = "kamaji.clastix.io/owner-seen";

  /** On a Secret: who created it, {@code operator} or {@code user}. */
  public static final String MADE_BY = "kamaji.clastix.io/made-by";

  /** On a Cluster API Secret that a user created: the UID of the control plane that updates it. */
  public static final String UPDATED_FOR = "kamaji.clastix.io/updated-for";

  /** On a control plane: its tenant has served, so an empty replacement would mean lost data. */
  public static final String SERVED = "kamaji.clastix.io/served";

  /** On a control plane: its {@link Annotations#START_EMPTY} is used up, and no longer counts. */
  public static final String REPLACEMENT_SPENT = "kamaji.clastix.io/replacement-spent";

  private DeletionAnnotations() {}
}
