package io.kamaji.model.tenant;

import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Text;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Whether a tenant was taken over from Kamaji, and so keeps Kamaji's defaults and running pods. */
public record Adoption(TenantControlPlane resource) {
  /**
   * When the tenant was taken over. Status holds a copy of the annotation, because replacing a
   * manifest drops annotations.
   */
  public Optional<Instant> time() {
    return Annotations.on(resource, Annotations.ADOPTED)
        .flatMap(Text::time)
        .or(() -> Text.given(resource.statusOrEmpty().adopted()).flatMap(Text::time));
  }

  /**
   * The time of the takeover to record on the tenant; empty unless Kamaji created it.
   *
   * @param hasKamajisSecrets asked only of a tenant with no status, such as one from a backup
   */
  public Optional<Instant> timeToRecord(BooleanSupplier hasKamajisSecrets, Instant now) {
    boolean restored =
        new TenantStorageState(resource).recordedNames().isEmpty()
            && (hasKamajisFinalizer() || hasKamajisSecrets.getAsBoolean());
    return time().or(() -> hasKamajisStatus() || restored ? Optional.of(now) : Optional.empty());
  }

  /** Whether Kamaji wrote the status: it records a schema, but unlike ours has no conditions. */
  public boolean hasKamajisStatus() {
    return new TenantStorageState(resource).provisionedNames().isPresent()
        && resource.statusOrEmpty().conditions().isEmpty();
  }

  public boolean keepsKamajisDefaults() {
    return time().isPresent()
        && !Annotations.isTrue(resource, Annotations.USE_DEFAULTS)
        && !Annotations.isTrue(resource, Annotations.PODS_RESTRICTED);
  }

  /**
   * Whether Kamaji had applied the current spec. Its older releases record no generation, which
   * counts as yes.
   */
  public boolean isSpecApplied() {
    Long observed = resource.statusOrEmpty().observedGeneration();
    return observed == null || observed.equals(resource.getMetadata().getGeneration());
  }

  // Kamaji adds its finalizer once the tenant has a schema. While a backup is being restored and
  // the Secrets have not arrived, it is the only sign of Kamaji.
  private boolean hasKamajisFinalizer() {
    return resource.hasFinalizer(Finalizers.TENANT)
        && Annotations.on(resource, StoreAnnotations.OWN_FINALIZER).isEmpty()
        && resource.statusOrEmpty().conditions().isEmpty();
  }
}
