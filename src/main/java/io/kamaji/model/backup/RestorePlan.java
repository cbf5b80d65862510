package io.kamaji.model.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.PrimaryFamily;
import io.kamaji.model.fleet.Protection;
import io.kamaji.model.rights.GuardedFields;
import io.kamaji.model.rights.Right;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.IpFamily;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.workload.ComponentFlags;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.time.DateTimeException;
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
 * @param hasStarted whether an API server has run on the archive's data
 */
public record RestorePlan(
    TenantRestore restore, ArchiveManifest archive, boolean boundToPath, boolean hasStarted) {
  /** The reason in the tenant's condition while a restore keeps its pods stopped. */
  public static final String REASON = "Restoring";

  /** Where API servers record their addresses. A copy's Service must not lead to the original's. */
  private static final List<String> API_SERVER_LEASES =
      List.of(
          "/registry/masterleases/",
          "/registry/peerserverleases/",
          "/registry/leases/kube-system/apiserver-");

  /** Whether a key of this name is copied from the archive into the store. */
  public static boolean restores(String key) {
    return API_SERVER_LEASES.stream().noneMatch(key::startsWith);
  }

  /** Whether the tenant is to stand where the archive's stood, with its names and its address. */
  boolean replacesOriginal(Pki pki) {
    return pki != Pki.New && restore.getSpec().tenant().equals(archive.name());
  }

  /** Whether the tenant is the one that was backed up, or has taken its place. */
  public boolean isOriginal(TenantControlPlane tenant, Function<TenantSecret, SecretData> stored) {
    // Two keys are tried, since either may have been rotated. The CA proves nothing, since several
    // tenants may be given the same one.
    return tenant.getMetadata().getUid().equals(archive.uid())
        || hasArchived(TenantSecret.SERVICE_ACCOUNT, "sa.key", stored)
        || hasArchived(TenantSecret.FRONT_PROXY_CA, "front-proxy-ca.key", stored);
  }

  /** Chooses the PKI. Two living clusters under one CA would accept each other's clients. */
  public Pki pki(boolean targetIsOriginal, boolean originalLivesElsewhere) {
    if (restore.getSpec().newPKI() && targetIsOriginal) {
      throw new Refused(
          "spec.newPKI: the tenant has the archive's keys already. Rotate them instead.");
    }
    if (restore.getSpec().newPKI()
        || restore.crossesNamespaces()
        || (originalLivesElsewhere && !targetIsOriginal)) {
      return Pki.New;
    }
    return targetIsOriginal ? Pki.Kept : Pki.Archived;
  }

  /** Throws {@link Refused} if the archive is of another namespace, or its keys are unusable. */
  public void checkArchive(RootKeys roots) {
    if (!archive.namespace().equals(restore.sourceNamespace())) {
      throw new Refused(
          "The archive is of a tenant in another namespace. For a copy, give that in"
              + " spec.fromNamespace.");
    }
    try {
      Instant.parse(archive.time());
      ArchiveContents.requireUsableKeys(archive, roots);
    } catch (Blocked | DateTimeException | IllegalArgumentException e) {
      throw new Refused(
          "The archive's keys cannot be used: one is missing or damaged, or a CA has expired.");
    }
  }

  /** Throws {@link Refused} if the data would not work in this tenant, which need not exist yet. */
  public void checkTarget(Tenant target, DataStoreSpec.Kind driver) {
    ArchiveContents.requireOneStore(target);
    KubernetesVersion written = VersionRule.supported(archive.kubernetesVersion());
    int ahead = target.version().minor() - written.minor();
    if (ahead < 0 || ahead > 1) {
      throw new Refused(
          "The archive was written by Kubernetes %s, so the tenant must run that minor version or the next, not %s. Restore into a new tenant."
              .formatted(written.tag(), target.version().tag()));
    }
    Tenant archived = archived();
    checkEncryption(archived, target);
    List<String> ranges = archived.networks().serviceCidrs();
    if (!target.networks().serviceCidrs().containsAll(ranges)) {
      throw new Refused(
          "The archive's Services have addresses from "
              + ranges
              + ", which the tenant's spec.networkProfile.serviceCidrs lacks.");
    }
    Networks networks = networksOf(target);
    if (hasStarted && !PrimaryFamily.allowsAddress(target, networks)) {
      throw new Refused(
          "The archive's primary IP family is %s, and the tenant's address is of the other."
              .formatted(IpFamily.of(networks.serviceCidrs().get(0))));
    }
    if (!Text.given(restore.getSpec().dataStore())
        .or(target.storageState()::boundOrRequestedStore)
        .equals(target.storageState().boundOrRequestedStore())) {
      throw new Refused(
          "spec.dataStore: the tenant exists, in another DataStore. Migrate it, or restore into a"
              + " new tenant.");
    }
    if (boundToPath && !hasSamePaths(target, driver)) {
      throw new Refused(
          "The archive has values that are encrypted with aesgcm or KMS, which ties them to their"
              + " path. It can only go "
              + (!archive.driver().capabilities().usesKine()
                  ? "to etcd, under the schema \"" + archive.schema() + "\"."
                  : "to a driver other than etcd."));
    }
  }

  public String dataStoreOfNewTenant() {
    return Text.given(restore.getSpec().dataStore()).orElse(archive.dataStore());
  }

  /**
   * The tenant to create. From the start it has the annotation that keeps its pods stopped.
   *
   * @param namesAreFree whether the store lacks the schema and the user that the spec names
   */
  public TenantControlPlane newTenant(Pki pki, boolean namesAreFree) {
    if (!(archive.spec().deepCopy() instanceof ObjectNode spec)) {
      throw new Refused("The archive has no spec.");
    }
    boolean successor = replacesOriginal(pki);
    spec.put("dataStore", dataStoreOfNewTenant());
    if (!dataStoreOfNewTenant().equals(archive.dataStore())) {
      spec.remove("dataStoreOverrides");
    }
    if (!successor || !namesAreFree) {
      spec.remove(List.of("dataStoreSchema", "dataStoreUsername"));
    }
    if (boundToPath && pki != Pki.New) {
      spec.put("dataStoreSchema", archive.schema());
    }
    if (pki == Pki.New) {
      // The original's addresses and names stay the original's.
      spec.withObjectProperty("controlPlane")
          .remove(List.of("ingress", "gateway", "sharedAddress"))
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
    } else {
      PreviousAddress.assignedIp(archive, "LoadBalancer")
          .ifPresent(ip -> spec.withObject("/controlPlane/service").put("loadBalancerIP", ip));
    }
    TenantControlPlane tenant = resource(spec);
    requireRights(tenant);
    if (authorLacks(Right.DEPLOYMENTS)) {
      tenant.getMetadata().getAnnotations().put(Annotations.PODS_RESTRICTED, "true");
    }
    if (authorLacks(Right.NETWORK_POLICIES)) {
      // It starts with data, and so would count as a tenant that has run without egress rules.
      tenant.getMetadata().getAnnotations().put(Egress.ANNOTATION, "true");
    }
    tenant.getMetadata().setLabels(successor ? archive.labels() : Map.of());
    return tenant;
  }

  /** What status says about the original's clients. Empty for a copy, which has none of them. */
  public Optional<RestoreStatus.Clients> clients(Pki pki, boolean created, boolean watchersFollow) {
    boolean requested = created && PreviousAddress.assignedIp(archive, "LoadBalancer").isPresent();
    return pki == Pki.New
        ? Optional.empty()
        : Optional.of(new RestoreStatus.Clients(archive.endpoint(), requested, !watchersFollow));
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

  /** The target's ranges in the order that the archive's data needs. */
  Networks networksOf(Tenant target) {
    return PrimaryFamily.ofArchive(target.networks(), archived().networks(), archive.annotations());
  }

  /**
   * Throws {@link Refused} if the class of a new tenant gives less than the archive's tenant had.
   */
  public void checkProtections(TenantControlPlane created) {
    try {
      Protection.keep(archived().spec(), created.getSpec());
    } catch (InvalidField e) {
      throw new Refused(
          "The archive's tenant had a protection that its class lacks here: "
              + e.getMessage()
              + ".");
    }
  }

  private Tenant archived() {
    JsonNode spec = archive.effectiveSpec().deepCopy();
    // Only a class may name another namespace, and the add-ons say nothing about the data.
    if (spec.path("addons") instanceof ObjectNode addons) {
      addons.remove("manifests");
    }
    return SpecRules.validate(resource(spec));
  }

  boolean authorLacks(Right right) {
    return Annotations.on(restore, right.lackingAnnotation()).isPresent();
  }

  /** Checks the spec against the author's rights, since a key's holder can forge an archive. */
  private void requireRights(TenantControlPlane tenant) {
    JsonNode spec = Json.tree(tenant).path("spec");
    for (Right right : Right.values()) {
      List<String> fields = GuardedFields.changed(right, Json.object(), spec);
      if (authorLacks(right) && !fields.isEmpty()) {
        throw new Refused(
            "The archive's spec sets %s, and this restore's author may not create %s. Have someone who may create the restore; or create the tenant first, and set spec.overwrite."
                .formatted(String.join(", ", fields), right.resource()));
      }
    }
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

  KeyRing archivedRing() {
    return ArchiveContents.ringOf(archive);
  }

  private boolean hasSamePaths(Tenant target, DataStoreSpec.Kind driver) {
    boolean usesKine = driver.capabilities().usesKine();
    Optional<String> schema =
        target
            .storageState()
            .recordedNames()
            .map(StoreNames::schema)
            .or(() -> Text.given(target.spec().dataStoreSchema()));
    return usesKine == archive.driver().capabilities().usesKine()
        && (usesKine || schema.equals(Optional.of(archive.schema())));
  }

  private TenantControlPlane resource(JsonNode spec) {
    ObjectNode tree = Json.object();
    tree.putObject("metadata")
        .put("namespace", restore.getMetadata().getNamespace())
        .put("name", restore.getSpec().tenant())
        .put("uid", "")
        .putObject("annotations")
        .put(Annotations.RESTORING, restore.hold());
    DeclaredDefaults.fill(spec, TenantSpec.class);
    tree.set("spec", spec);
    return Json.read(tree, TenantControlPlane.class);
  }
}
