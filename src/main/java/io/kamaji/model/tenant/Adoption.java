package io.kamaji.model.tenant;

import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Text;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.Function;

/** Whether Kamaji made a tenant, and so whether it keeps Kamaji's defaults. */
public record Adoption(TenantControlPlane resource) {
  /** When it was taken over. Status has a copy, since replacing a manifest drops annotations. */
  public Optional<Instant> time() {
    return Annotations.on(resource, Annotations.ADOPTED)
        .flatMap(Adoption::parse)
        .or(() -> Text.given(resource.statusOrEmpty().adopted()).flatMap(Adoption::parse));
  }

  /**
   * The time to record on the tenant, if it is Kamaji's.
   *
   * @param secrets its Secrets for the store, which tell when a backup has dropped status
   */
  public Optional<Instant> timeToRecord(Function<TenantSecret, SecretData> secrets, Instant now) {
    boolean restored =
        new TenantStorageState(resource).recordedNames().isEmpty()
            && (hasKamajisFinalizer() || areKamajis(secrets));
    return time().or(() -> Optional.of(now).filter(unused -> hasKamajisStatus() || restored));
  }

  /** Kamaji writes no conditions. */
  public boolean hasKamajisStatus() {
    return new TenantStorageState(resource).provisionedNames().isPresent()
        && resource.statusOrEmpty().conditions().isEmpty();
  }

  public boolean keepsKamajisDefaults() {
    return time().isPresent()
        && !Annotations.isTrue(resource, Annotations.USE_DEFAULTS)
        && !Annotations.isTrue(resource, Annotations.PODS_RESTRICTED);
  }

  /** False if the spec has changed since Kamaji last applied it. Its older releases do not say. */
  public boolean isSpecApplied() {
    Long observed = resource.statusOrEmpty().observedGeneration();
    return observed == null || observed.equals(resource.getMetadata().getGeneration());
  }

  // Kamaji adds it once the tenant has a schema. Before the Secrets arrive it is the only sign.
  private boolean hasKamajisFinalizer() {
    return resource.hasFinalizer(Finalizers.TENANT)
        && Annotations.on(resource, StoreAnnotations.OWN_FINALIZER).isEmpty()
        && resource.statusOrEmpty().conditions().isEmpty();
  }

  // We make the token before we point a tenant at kine.
  private static boolean areKamajis(Function<TenantSecret, SecretData> secrets) {
    return secrets.apply(TenantSecret.DATASTORE_CONFIG).has(StoreSecrets.CONNECTION)
        ? !secrets.apply(TenantSecret.DATASTORE_CLAIM).has(StoreSecrets.TOKEN)
        : isKamajis(secrets.apply(TenantSecret.DATASTORE_CERTIFICATE));
  }

  // Ours name no organisation.
  private static boolean isKamajis(SecretData storeCertificate) {
    try {
      return storeCertificate.has("server.crt")
          && Pem.certificates(storeCertificate.text("server.crt")).stream()
              .anyMatch(
                  found -> found.getSubjectX500Principal().getName().contains("O=system:masters"));
    } catch (InvalidPemException e) {
      return false;
    }
  }

  private static Optional<Instant> parse(String time) {
    try {
      return Optional.of(Instant.parse(time));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
