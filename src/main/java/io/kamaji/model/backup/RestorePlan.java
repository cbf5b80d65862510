package io.kamaji.model.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.DataStoreSpec;
import io.kamaji.api.Json;
import io.kamaji.api.SecretData;
import io.kamaji.api.StoreNames;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.api.TenantSpec;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.model.Blocked;
import io.kamaji.model.DeclaredDefaults;
import io.kamaji.model.KubernetesVersion;
import io.kamaji.model.Tenant;
import io.kamaji.model.Text;
import io.kamaji.model.VersionRule;
import io.kamaji.model.host.ComponentFlags;
import io.kamaji.model.host.EncryptionSecret;
import io.kamaji.model.host.KeyRing;
import io.kamaji.model.host.RootKeys;
import io.kamaji.model.host.TenantSecret;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a restore makes of an archive, and whether it may.
 *
 * @param boundToPath whether some value can be read only at the path where it was written
 */
public record RestorePlan(TenantRestore restore, ArchiveManifest archive, boolean boundToPath) {
  /** The reason of the tenant's condition while it is held. */
  public static final String REASON = "Restoring";

  /**
   * For a store that is gone: a busy tenant's revisions in a second, and the most that is assumed.
   */
  private static final long REVISIONS_A_SECOND = 50;

  private static final long WIDEST_MARGIN = 1_000_000;

  /** Whether the tenant is the one that was backed up, or has taken its place. */
  public boolean isOriginal(TenantControlPlane tenant, Function<TenantSecret, SecretData> stored) {
    // Either may have been rotated since. The cluster's CA is no sign, as tenants may be given the
    // same.
    return tenant.getMetadata().getUid().equals(archive.uid())
        || hasArchived(TenantSecret.SERVICE_ACCOUNT, "sa.key", stored)
        || hasArchived(TenantSecret.FRONT_PROXY_CA, "front-proxy-ca.key", stored);
  }

  /** Two clusters under one CA would accept each other's clients. */
  public Pki pki(boolean targetIsOriginal, boolean originalLivesElsewhere) {
    if (restore.getSpec().newPKI() && targetIsOriginal) {
      throw new Refused(
          "spec.newPKI: the tenant has the archive's keys already. Rotate them instead.");
    }
    if (restore.getSpec().newPKI() || (originalLivesElsewhere && !targetIsOriginal)) {
      return Pki.New;
    }
    return targetIsOriginal ? Pki.Kept : Pki.Archived;
  }

  /** Throws {@link Refused} if the archive itself will not do. */
  public void checkArchive(RootKeys roots) {
    if (!archive.namespace().equals(restore.getMetadata().getNamespace())) {
      throw new Refused("The archive is of a tenant in another namespace.");
    }
    try {
      Instant.parse(archive.time());
      archivedRing();
      Contents.PKI.forEach(
          secret -> roots.content(secret).next(archive.secret(secret.component()), false));
    } catch (Blocked | DateTimeException | IllegalArgumentException e) {
      throw new Refused(
          "The archive's keys cannot be used: one is missing or damaged, or a CA has expired.");
    }
  }

  /** Throws {@link Refused} if the data would not work in this tenant, which need not exist yet. */
  public void checkTarget(Tenant target, DataStoreSpec.Kind driver) {
    Contents.requireOneStore(target);
    KubernetesVersion written = VersionRule.supported(archive.kubernetesVersion());
    int ahead = target.version().minor() - written.minor();
    if (ahead < 0 || ahead > 1) {
      throw new Refused(
          "The archive was written by Kubernetes %s, so the tenant must run that minor version or the next, not %s. Restore into a new tenant."
              .formatted(written.tag(), target.version().tag()));
    }
    Tenant archived = Tenant.of(resource(archive.spec().deepCopy()));
    checkEncryption(archived, target);
    List<String> ranges = archived.networks().serviceCidrs();
    if (!target.networks().serviceCidrs().containsAll(ranges)) {
      throw new Refused(
          "The archive's Services have addresses from "
              + ranges
              + ", which the tenant's spec.networkProfile.serviceCidrs lacks.");
    }
    if (!Text.given(restore.getSpec().dataStore())
        .or(target.identity()::dataStore)
        .equals(target.identity().dataStore())) {
      throw new Refused(
          "spec.dataStore: the tenant exists, in another DataStore. Migrate it, or restore into a"
              + " new tenant.");
    }
    if (boundToPath && !hasSamePaths(target, driver)) {
      throw new Refused(
          "The archive has values that are encrypted with aesgcm or KMS, which ties them to their"
              + " path. It can only go "
              + (archive.driver() == DataStoreSpec.Kind.etcd
                  ? "to etcd, under the schema \"" + archive.schema() + "\"."
                  : "to a driver other than etcd."));
    }
  }

  public String dataStoreOfNewTenant() {
    return Text.given(restore.getSpec().dataStore()).orElse(archive.dataStore());
  }

  /** The tenant to create, held from its first moment. */
  public TenantControlPlane newTenant(Pki pki) {
    if (!(archive.spec().deepCopy() instanceof ObjectNode spec)) {
      throw new Refused("The archive has no spec.");
    }
    boolean successor = pki != Pki.New && restore.getSpec().tenant().equals(archive.name());
    spec.put("dataStore", dataStoreOfNewTenant());
    if (!dataStoreOfNewTenant().equals(archive.dataStore())) {
      spec.remove("dataStoreOverrides");
    }
    if (!successor) {
      spec.remove(List.of("dataStoreSchema", "dataStoreUsername"));
    }
    if (boundToPath && pki != Pki.New) {
      spec.put("dataStoreSchema", archive.schema());
    }
    if (pki == Pki.New) {
      // The original's addresses and names stay the original's.
      spec.withObjectProperty("controlPlane")
          .remove(List.of("ingress", "gateway"))
          .putObject("service")
          .put("serviceType", "ClusterIP");
      spec.withObjectProperty("networkProfile")
          .remove(
              List.of(
                  "address",
                  "advertiseAddress",
                  "allowAddressAsExternalIP",
                  "loadBalancerClass",
                  "loadBalancerSourceRanges"));
    }
    TenantControlPlane tenant = resource(spec);
    tenant.getMetadata().setLabels(successor ? archive.labels() : Map.of());
    return tenant;
  }

  /** The target's keys with the archive's among them. A copy moves on to a key of its own. */
  public KeyRing ring(KeyRing own, Pki pki, Supplier<KeyRing.Key> newKey) {
    KeyRing archived = archivedRing();
    if (!own.keys().isEmpty() || archived.keys().isEmpty()) {
      return own.alsoReading(archived);
    }
    return pki == Pki.New
        ? KeyRing.startingWith(newKey.get()).alsoReading(archived)
        : archived.alsoReading(archived);
  }

  /**
   * The revision that the target must reach, for clients that knew the original.
   *
   * @param witness the present revision of a store that served the original to its end, or 0
   */
  public long revisionGoal(Pki pki, long archived, long witness, Instant now) {
    if (pki == Pki.New) {
      return 0;
    }
    long age = Math.max(60, Duration.between(Instant.parse(archive.time()), now).toSeconds());
    return witness >= archived
        ? witness
        : archived + Math.min(age * REVISIONS_A_SECOND, WIDEST_MARGIN);
  }

  private boolean hasArchived(
      TenantSecret secret, String key, Function<TenantSecret, SecretData> stored) {
    SecretData data = stored.apply(secret);
    return data.has(key) && data.text(key).equals(archive.secret(secret.component()).text(key));
  }

  private void checkEncryption(Tenant archived, Tenant target) {
    boolean ownFile = ComponentFlags.isGivenToApiServer(target, EncryptionSecret.FLAG);
    if (ownFile && !archivedRing().keys().isEmpty()) {
      throw new Refused(
          "The archive's Secrets are under a key of spec.encryption, which cannot stand beside the"
              + " tenant's "
              + EncryptionSecret.FLAG
              + ".");
    }
    if (!ownFile && ComponentFlags.isGivenToApiServer(archived, EncryptionSecret.FLAG)) {
      throw new Refused(
          "The archive was written with "
              + EncryptionSecret.FLAG
              + ", so the tenant needs that flag and its keys too.");
    }
  }

  private KeyRing archivedRing() {
    return new EncryptionSecret(archive.secret(TenantSecret.ENCRYPTION.component())).ring();
  }

  private boolean hasSamePaths(Tenant target, DataStoreSpec.Kind driver) {
    boolean onEtcd = driver == DataStoreSpec.Kind.etcd;
    Optional<String> schema =
        target
            .identity()
            .recordedNames()
            .map(StoreNames::schema)
            .or(() -> Text.given(target.spec().dataStoreSchema()));
    return onEtcd == (archive.driver() == DataStoreSpec.Kind.etcd)
        && (!onEtcd || schema.equals(Optional.of(archive.schema())));
  }

  private TenantControlPlane resource(JsonNode spec) {
    ObjectNode tree = Json.object();
    tree.putObject("metadata")
        .put("namespace", archive.namespace())
        .put("name", restore.getSpec().tenant())
        .put("uid", "")
        .putObject("annotations")
        .put(Annotations.RESTORING, restore.hold());
    DeclaredDefaults.fill(spec, TenantSpec.class);
    tree.set("spec", spec);
    return Json.read(tree, TenantControlPlane.class);
  }
}
