package io.kamaji.model.capi;

import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import java.util.Optional;

/** Decides whether a control plane whose tenant is missing may create a new, empty one. */
public record TenantReplacement(KamajiControlPlane controlPlane) {

  /**
   * Whether a tenant has ever served. A restored control plane has no status, and may arrive before
   * its tenant, so an annotation records this too.
   */
  public boolean hasServed(Optional<TenantControlPlane> tenant) {
    return Annotations.isTrue(controlPlane, DeletionAnnotations.SERVED)
        || controlPlane.statusOrEmpty().wasInitialized()
        || tenant.map(TenantProgress::new).flatMap(TenantProgress::highestStarted).isPresent();
  }

  /**
   * Whether the start-empty annotation is used up. It is as soon as it meets an existing tenant, so
   * that a forgotten one cannot excuse a later loss.
   */
  public boolean isRequestSpent(Optional<TenantControlPlane> tenant) {
    return isRequested()
        && (tenant.filter(found -> !found.isMarkedForDeletion()).isPresent()
            || Annotations.isTrue(controlPlane, DeletionAnnotations.REPLACEMENT_SPENT));
  }

  /** Throws {@link Blocked} unless a tenant may be made where there is none. */
  public void requireAllowed() {
    boolean spent = isRequestSpent(Optional.empty());
    if (!hasServed(Optional.empty()) || (isRequested() && !spent)) {
      return;
    }
    TenantLink link = new TenantLink(controlPlane);
    throw new Blocked(
        "TenantMissing",
        "TenantControlPlane %s/%s, which has served, %s. To start again with no data, %s %s=true."
            .formatted(
                link.namespace(),
                link.name(),
                link.isRemote()
                    ? "is not in the cluster that the kubeconfig leads to. Correct the kubeconfig,"
                        + " or restore the tenant there"
                    : "is gone. Restore it from a backup or from its retained data",
                spent
                    ? "remove from this control plane, and then add again, the annotation"
                    : "annotate this control plane",
                Annotations.START_EMPTY));
  }

  private boolean isRequested() {
    return Annotations.isTrue(controlPlane, Annotations.START_EMPTY);
  }
}
