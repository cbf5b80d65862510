package io.kamaji.model.backup;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.json.Json;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.workload.ComponentFlags;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What of a tenant goes into an archive, besides its data. */
public final class ArchiveContents {
  /** Every other certificate is issued again from these. */
  public static final List<TenantSecret> PKI =
      List.of(TenantSecret.CA, TenantSecret.FRONT_PROXY_CA, TenantSecret.SERVICE_ACCOUNT);

  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private ArchiveContents() {}

  /** Throws {@link Blocked} while the tenant is in no state to be backed up. */
  public static ArchiveManifest of(
      Tenant tenant,
      DataStoreSpec.Kind driver,
      Function<TenantSecret, SecretData> stored,
      Instant now) {
    requireOneStore(tenant);
    Map<String, Map<String, String>> secrets = new TreeMap<>();
    for (TenantSecret secret : PKI) {
      secrets.put(secret.component(), required(tenant, secret, stored));
    }
    TenantSecret encryption = TenantSecret.ENCRYPTION;
    // A tenant that was just restored has encryption keys before it has the annotation that says
    // so.
    if (EncryptionSecret.isRecorded(tenant.resource())
        || !stored.apply(encryption).encoded().isEmpty()) {
      secrets.put(encryption.component(), required(tenant, encryption, stored));
    }
    ObjectMeta metadata = tenant.resource().getMetadata();
    return new ArchiveManifest(
        Conditions.timestamp(now),
        tenant.namespace(),
        tenant.name(),
        metadata.getUid(),
        metadata.getLabels(),
        Json.tree(tenant.resource().writtenSpec()),
        VersionRule.highestStarted(tenant.resource(), List.of()).orElse(tenant.version()).tag(),
        tenant.storageState().boundStore().orElseThrow(),
        driver,
        tenant.storageState().provisionedNames().orElseThrow().schema(),
        secrets,
        metadata.getAnnotations().entrySet().stream()
            .filter(entry -> !entry.getKey().equals(LAST_APPLIED))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
        tenant.resource().statusOrEmpty().controlPlaneEndpoint(),
        tenant.resource().className().map(unused -> Json.tree(tenant.spec())).orElse(null));
  }

  /** Throws {@link Blocked} unless the tenant's data is whole, and stays where it is. */
  public static void requireAtRest(Tenant tenant, TenantMode mode) {
    TenantStorageState state = tenant.storageState();
    Optional<String> objection = mode.objectionTo(Operation.BACKUP);
    if (objection.isPresent()) {
      throw new Blocked("Waiting", objection.get());
    }
    if (state.provisionedNames().isEmpty() || state.boundStore().isEmpty()) {
      throw new Blocked("Waiting", "Waiting for the tenant to get its place in a DataStore.");
    }
  }

  /** Throws {@link Blocked} if a restore would refuse one of the keys. */
  public static void requireUsableKeys(ArchiveManifest manifest, RootKeys roots) {
    PKI.forEach(secret -> roots.content(secret).next(manifest.secret(secret.component()), false));
    ringOf(manifest);
  }

  /** Throws {@link Blocked} unless the archive has the keys that its values are encrypted with. */
  public static void requireReadable(
      Tenant tenant, ArchiveManifest manifest, Set<String> keysInUse) {
    if (!ringOf(manifest).opens(keysInUse)
        && !ComponentFlags.isGivenToApiServer(tenant, EncryptionSecret.FLAG)) {
      throw new Blocked(
          "KeyMissing",
          "Some of the tenant's Secrets are encrypted with a key that Secret "
              + TenantSecret.ENCRYPTION.nameFor(tenant.name())
              + " lacks: restore that Secret.");
    }
  }

  /**
   * Throws {@link Blocked} if the keys that were read are not a cluster. API servers that outlive
   * their store go on writing their leases to it, and nothing else.
   */
  public static void requireCluster(Tenant tenant, long keys, boolean hasSystemNamespace) {
    if (keys == 0) {
      throw new Blocked("Waiting", "The DataStore holds no keys of the tenant.");
    }
    if (!hasSystemNamespace
        && VersionRule.highestStarted(tenant.resource(), List.of()).isPresent()) {
      throw new Blocked(
          "Waiting",
          "The tenant's keys in the DataStore lack the Namespace kube-system. Unless the tenant is"
              + " just starting, the store has lost its data: restore it.");
    }
  }

  static KeyRing ringOf(ArchiveManifest manifest) {
    return new EncryptionSecret(manifest.secret(TenantSecret.ENCRYPTION.component())).ring();
  }

  private static Map<String, String> required(
      Tenant tenant, TenantSecret secret, Function<TenantSecret, SecretData> stored) {
    Map<String, String> data = stored.apply(secret).encoded();
    if (data.isEmpty()) {
      throw new Blocked("KeyMissing", "Waiting for Secret " + secret.nameFor(tenant.name()) + ".");
    }
    return data;
  }

  /** Refuses data in two stores, which have no common revision. Events may be left out. */
  static void requireOneStore(Tenant tenant) {
    if (tenant.spec().dataStoreOverrides().stream()
        .anyMatch(override -> !Text.given(override.resource()).orElse("").endsWith("/events"))) {
      throw new Refused(
          "The tenant's spec.dataStoreOverrides keeps more than events in another DataStore, and an"
              + " archive holds one store.");
    }
  }
}
