package io.kamaji.model.backup;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.api.tenant.TenantStatus.StoredSecret;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Which of a tenant's lost key Secrets an archive can replace. A key that was changed after the
 * backup is refused: the old one would be trusted by nothing, or would trust what was revoked.
 *
 * @param stored the tenant's Secrets as they are, empty where one is lost
 */
public record KeyRecovery(
    RestorePlan plan, TenantControlPlane tenant, Function<TenantSecret, SecretData> stored) {

  /** Throws {@link Refused} unless the archive has each of them as the tenant last had it. */
  public List<TenantSecret> lost() {
    if (!isSameCluster()) {
      throw new Refused("The archive is of another cluster than this tenant's.");
    }
    boolean encrypted =
        EncryptionSecret.isRecorded(tenant)
            || (!plan.archivedRing().keys().isEmpty() && !new TenantStorageState(tenant).hasKeys());
    List<TenantSecret> lost = new ArrayList<>(ArchiveContents.PKI);
    if (encrypted) {
      lost.add(TenantSecret.ENCRYPTION);
    }
    lost.removeIf(secret -> !stored.apply(secret).encoded().isEmpty());
    for (TenantSecret secret : lost) {
      if (!isCurrent(secret, plan.archive().secret(secret.component()))) {
        throw outdated(secret);
      }
    }
    return lost;
  }

  /** Throws {@link Refused} unless the archive has the encryption keys of these names. */
  public void requireOpens(Set<String> keysInUse) {
    if (!plan.archivedRing().opens(keysInUse)) {
      throw outdated(TenantSecret.ENCRYPTION);
    }
  }

  private boolean isSameCluster() {
    Optional<String> fingerprint = Annotations.on(tenant, Annotations.CA_FINGERPRINT);
    if (plan.isOriginal(tenant, stored)) {
      return true;
    }
    if (fingerprint.isPresent()) {
      return fingerprint.get().equals(archivedFingerprint());
    }
    // A tenant that was applied again from its manifest has no fingerprint, but has the same
    // schema.
    Optional<StoreNames> names = new TenantStorageState(tenant).provisionedNames();
    return names.isPresent() && names.get().schema().equals(plan.archive().schema());
  }

  private boolean isCurrent(TenantSecret secret, SecretData archived) {
    Optional<TenantStatus.Certificates> recorded =
        Optional.ofNullable(tenant.statusOrEmpty().certificates());
    Optional<StoredSecret> last =
        switch (secret) {
          case SERVICE_ACCOUNT -> recorded.map(TenantStatus.Certificates::sa);
          case FRONT_PROXY_CA -> recorded.map(TenantStatus.Certificates::frontProxyCA);
          default -> Optional.empty();
        };
    return !archived.encoded().isEmpty()
        && last.map(StoredSecret::checksum).map(archived.checksum()::equals).orElse(true)
        && (secret != TenantSecret.CA
            || Annotations.on(tenant, Annotations.CA_FINGERPRINT)
                .map(archivedFingerprint()::equals)
                .orElse(true));
  }

  private String archivedFingerprint() {
    return Authority.of(plan.archive().secret(TenantSecret.CA.component()), RootKeys.CA)
        .fingerprint();
  }

  private Refused outdated(TenantSecret secret) {
    return new Refused(
        "Secret %s was changed after this backup. Use a later one, or restore the data too."
            .formatted(secret.nameFor(tenant.getMetadata().getName())));
  }
}
