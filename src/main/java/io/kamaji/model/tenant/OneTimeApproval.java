package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An annotation with which a user overrules a guard on the tenant's data, once. Its use is recorded
 * in a second annotation, because GitOps and Cluster API would put the first back if it were
 * removed. A tenant that is re-created from Git lacks that record, so an approval that a tenant is
 * created with never counts.
 */
public enum OneTimeApproval {
  START_EMPTY(Annotations.START_EMPTY),
  TAKE_OVER(StoreAnnotations.TAKE_OVER),
  SERVE_COPY(StoreAnnotations.SERVE_COPY);

  private final String annotation;

  OneTimeApproval(String annotation) {
    this.annotation = annotation;
  }

  /** The approvals that the tenant carries and that have not been used yet. */
  public static Set<OneTimeApproval> pendingOn(HasMetadata tenant) {
    return Arrays.stream(values())
        .filter(approval -> approval.isGivenOn(tenant) && !approval.isUsedOn(tenant))
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * Whether a tenant that no operator has reported on already has {@link #START_EMPTY}. Its value
   * names no tenant, so it may have stayed in Git since an earlier loss.
   */
  public static boolean isCreatedWithStartEmpty(TenantControlPlane tenant) {
    return START_EMPTY.isGivenOn(tenant) && tenant.statusOrEmpty().conditions().isEmpty();
  }

  public String usedAnnotation() {
    return annotation + "-used";
  }

  public boolean isGivenOn(HasMetadata tenant) {
    return Annotations.on(tenant, annotation).filter(valueFor(tenant)::equals).isPresent();
  }

  /** The instruction, for a status message, that tells the user how to give this approval now. */
  public String howToGive(HasMetadata tenant) {
    return isGivenOn(tenant) && isUsedOn(tenant)
        ? "remove the tenant's annotation " + usedAnnotation()
        : "annotate the tenant " + annotation + "=" + valueFor(tenant);
  }

  private String valueFor(HasMetadata tenant) {
    return this == START_EMPTY ? "true" : tenant.getMetadata().getUid();
  }

  private boolean isUsedOn(HasMetadata tenant) {
    return Annotations.on(tenant, usedAnnotation()).isPresent();
  }
}
