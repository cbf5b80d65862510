package io.kamaji.controller.backup.restore;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.controller.backup.BackupLookups;
import io.kamaji.controller.backup.DataLocation;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.model.backup.ArchiveContents;
import io.kamaji.model.backup.KeyRecovery;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.KeyAlgorithm;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses between the archive's CAs, the tenant's own and new ones, and writes their Secrets. */
@Singleton
final class RestoredKeys {
  private final SecureRandom random = new SecureRandom();
  private final SecretKeeper secrets;
  private final KeySource keys;
  private final BackupLookups lookups;
  private final Caches caches;

  RestoredKeys(SecretKeeper secrets, KeySource keys, BackupLookups lookups, Caches caches) {
    this.secrets = secrets;
    this.keys = keys;
    this.lookups = lookups;
    this.caches = caches;
  }

  Pki choose(RestorePlan plan) {
    TenantRestore restore = plan.restore();
    String target = restore.getSpec().tenant();
    plan.checkArchive(keys.rootKeys(target, KeyAlgorithm.ECDSA_P256, false));
    List<String> originals =
        caches
            .tenants
            .withNamePrefix(restore.getMetadata().getNamespace(), "")
            .filter(
                tenant ->
                    !tenant.isMarkedForDeletion()
                        && plan.isOriginal(
                            tenant, secret -> CachedSecrets.data(caches, tenant, secret)))
            .map(tenant -> tenant.getMetadata().getName())
            .toList();
    // Another restore that has claimed the archive's keys has no Secrets to show for it yet.
    boolean claimed =
        caches
            .restores
            .withNamePrefix(restore.getMetadata().getNamespace(), "")
            .anyMatch(
                other ->
                    !other.statusOrEmpty().phase().isOver()
                        && other.statusOrEmpty().pki() == Pki.Archived
                        && !other.getSpec().tenant().equals(target)
                        && !other.statusOrEmpty().phase().equals(RestoreStatus.Phase.Starting));
    Pki pki = plan.pki(originals.contains(target), !originals.isEmpty());
    if (pki == Pki.Archived && claimed) {
      throw BackupLookups.waiting(
          "Waiting for another restore in this namespace, which may be of the same tenant.");
    }
    return pki;
  }

  /** Gives the names of the Secrets that it has put back. Nothing else of the tenant changes. */
  List<String> recover(RestorePlan plan, Tenant tenant) {
    plan.checkArchive(keys.rootKeys(tenant.name(), KeyAlgorithm.ECDSA_P256, false));
    KeyRecovery recovery =
        new KeyRecovery(plan, tenant.resource(), secret -> secrets.read(secret.metadata(tenant)));
    List<TenantSecret> lost = recovery.lost();
    if (lost.contains(TenantSecret.ENCRYPTION)) {
      recovery.requireOpens(encryptionKeysInUse(tenant));
    }
    for (TenantSecret secret : lost) {
      secrets.ensure(
          secret.metadata(tenant),
          (stored, rotate) ->
              stored.encoded().isEmpty() ? plan.archive().secret(secret.component()) : stored);
    }
    return lost.stream().map(secret -> secret.nameFor(tenant.name())).toList();
  }

  /** Call once the data is written, so that a restore that fails earlier leaves the old CAs too. */
  void writePki(RestorePlan plan, Pki pki, Tenant tenant) {
    RootKeys roots = keys.rootKeys(tenant.name(), tenant.keyAlgorithm(), true);
    for (TenantSecret secret : ArchiveContents.PKI) {
      secrets.ensure(
          secret.metadata(tenant),
          (stored, rotate) -> {
            if (pki != Pki.Archived && !stored.encoded().isEmpty()) {
              return stored;
            }
            return pki == Pki.New
                ? roots.content(secret).next(stored, false)
                : plan.archive().secret(secret.component());
          });
    }
  }

  /**
   * Adds the archive's encryption keys, after which the tenant can read its old data or the new.
   * Gives whether it has any.
   */
  boolean writeRing(RestorePlan plan, Pki pki, Tenant tenant) {
    // A Secret that belongs to someone else must stop the restore now, and not once the data is
    // replaced.
    ArchiveContents.PKI.forEach(secret -> secrets.read(secret.metadata(tenant)));
    ObjectMeta encryption = TenantSecret.ENCRYPTION.metadata(tenant);
    KeyRing ring = plan.ring(ownRing(encryption), pki, () -> KeyRing.Key.generate(random));
    // A tenant that has lost its ring needs one again, even for an archive without encryption.
    if (!ring.keys().isEmpty() || EncryptionSecret.isRecorded(tenant.resource())) {
      secrets.ensure(encryption, (stored, rotate) -> new EncryptionSecret(stored).with(ring));
    }
    return !ring.keys().isEmpty();
  }

  private Set<String> encryptionKeysInUse(Tenant tenant) {
    Optional<DataLocation> place = DataLocation.of(tenant.resource());
    if (place.isEmpty()) {
      throw BackupLookups.waiting("Waiting for the tenant to get its place in a DataStore.");
    }
    Set<String> names = new HashSet<>();
    lookups
        .data(place.get())
        .export(page -> page.forEach(key -> key.secretboxKey().ifPresent(names::add)));
    return names;
  }

  /** Every value is about to be replaced, so a damaged ring is no loss. */
  private KeyRing ownRing(ObjectMeta secret) {
    try {
      return new EncryptionSecret(secrets.read(secret)).ring();
    } catch (Blocked damaged) {
      return KeyRing.NONE;
    }
  }
}
