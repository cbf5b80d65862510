package io.kamaji.api.tenant;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Quantity;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the user asks for. Fields with a default are filled by the API server, so never null. */
@ValidationRule(
    value = "!has(oldSelf.dataStore) || has(self.dataStore)",
    message = "dataStore cannot be removed once set")
@ValidationRule(
    value = "!has(oldSelf.dataStoreSchema) || has(self.dataStoreSchema)",
    message = "dataStoreSchema cannot be removed once set")
@ValidationRule(
    value = "!has(oldSelf.dataStoreUsername) || has(self.dataStoreUsername)",
    message = "dataStoreUsername cannot be removed once set")
@ValidationRule(
    value = "!has(oldSelf.className) || oldSelf.className == '' || has(self.className)",
    message =
        "className cannot be left out once set; to leave the class, set it to the empty string")
@ValidationRule(
    value = TenantSpec.HAS_CLASS + " || has(self.controlPlane.service.serviceType)",
    message = "spec.controlPlane.service.serviceType is needed, unless className names a class")
// A class may give these protections too, so for its tenants admission checks that they stay.
@ValidationRule(
    value =
        TenantSpec.HAS_CLASS
            + " || !has(oldSelf.dataStoreDeletionPolicy) || oldSelf.dataStoreDeletionPolicy !="
            + " 'Retain' || has(self.dataStoreDeletionPolicy)",
    message = TenantSpec.KEEP_RETAIN)
@ValidationRule(
    value =
        TenantSpec.HAS_CLASS
            + " || !has(oldSelf.encryption) || !has(oldSelf.encryption.enabled) ||"
            + " !oldSelf.encryption.enabled || (has(self.encryption) &&"
            + " has(self.encryption.enabled))",
    message = TenantSpec.KEEP_ENCRYPTION)
@ValidationRule(
    value =
        TenantSpec.HAS_CLASS
            + " || !has(oldSelf.networkPolicy) || !has(oldSelf.networkPolicy.enabled) ||"
            + " !oldSelf.networkPolicy.enabled || (has(self.networkPolicy) &&"
            + " has(self.networkPolicy.enabled))",
    message = TenantSpec.KEEP_ISOLATION)
@ValidationRule(
    value =
        TenantSpec.HAS_CLASS
            + " || !has(oldSelf.audit) || (has(oldSelf.audit.enabled) && !oldSelf.audit.enabled) ||"
            + " has(self.audit)",
    message = TenantSpec.KEEP_AUDIT)
@ValidationRule(
    value =
        "!has(self.networkProfile.loadBalancerSourceRanges) ||"
            + " size(self.networkProfile.loadBalancerSourceRanges) == 0 || "
            + TenantSpec.MAY_BALANCE,
    message = "networkProfile.loadBalancerSourceRanges needs serviceType LoadBalancer")
@ValidationRule(
    value = "!has(self.networkProfile.loadBalancerClass) || " + TenantSpec.MAY_BALANCE,
    message = "networkProfile.loadBalancerClass needs serviceType LoadBalancer")
@ValidationRule(
    value =
        "!has(self.controlPlane.service.allocateLoadBalancerNodePorts) || "
            + TenantSpec.MAY_BALANCE,
    message = "controlPlane.service.allocateLoadBalancerNodePorts needs serviceType LoadBalancer")
@ValidationRule(
    value = "!has(self.controlPlane.service.loadBalancerIP) || " + TenantSpec.MAY_BALANCE,
    message = "controlPlane.service.loadBalancerIP needs serviceType LoadBalancer")
@ValidationRule(
    value =
        "!("
            + TenantSpec.MAY_BALANCE
            + ") || (has(oldSelf.controlPlane.service.serviceType) &&"
            + " oldSelf.controlPlane.service.serviceType != 'LoadBalancer') ||"
            + " has(self.networkProfile.loadBalancerClass) =="
            + " has(oldSelf.networkProfile.loadBalancerClass)",
    message =
        "networkProfile.loadBalancerClass cannot be added to or removed from an existing load"
            + " balancer")
public record TenantSpec(
    @JsonPropertyDescription(CLASS) @Size(max = 253) @Nullable String className,
    @JsonPropertyDescription(
            "Name of the DataStore that holds the tenant's data; changing it migrates the data. If"
                + " empty, it is filled from dataStoreSelector or else the operator's --datastore;"
                + " with neither, the tenant waits.")
        @Nullable String dataStore,
    @JsonPropertyDescription(
            "While dataStore is empty, chooses the healthy DataStore with these labels that has the"
                + " fewest tenants. The choice is made once.")
        @Nullable LabelSelector dataStoreSelector,
    @JsonPropertyDescription(QUOTA) @Nullable StoreQuota dataStoreQuota,
    @JsonPropertyDescription(DELETION) @Nullable DeletionPolicy dataStoreDeletionPolicy,
    @JsonPropertyDescription(
            "The tenant's key prefix, database or bucket in the DataStore: up to 63 letters,"
                + " digits, '_', '.' and '-'. Defaults to the tenant's UID.")
        @ValidationRule(value = "self == oldSelf", message = "dataStoreSchema cannot be changed")
        @Nullable String dataStoreSchema,
    @JsonPropertyDescription(
            "The tenant's user in the DataStore, with the same characters as the schema. Defaults"
                + " to the tenant's UID.")
        @ValidationRule(value = "self == oldSelf", message = "dataStoreUsername cannot be changed")
        @Nullable String dataStoreUsername,
    @JsonPropertyDescription(OVERRIDES) @EmptyIfAbsent List<DataStoreOverride> dataStoreOverrides,
    @JsonPropertyDescription("The pods and the ways to reach them.") @Default("{}")
        ControlPlane controlPlane,
    @JsonPropertyDescription("The Kubernetes version and the settings of its components.") @Required
        KubernetesSettings kubernetes,
    @JsonPropertyDescription("Addresses of the API server and of the tenant's pods and Services.")
        @Default("{}")
        NetworkProfile networkProfile,
    @JsonPropertyDescription(
            "Components to run inside the tenant. An entry, even an empty one, turns its component"
                + " on.")
        @Default("{}")
        Addons addons,
    @JsonPropertyDescription("How the tenant's keys are made.") @Nullable Pki pki,
    @JsonPropertyDescription(ENCRYPTION) @Nullable Encryption encryption,
    @JsonPropertyDescription(Oidc.DESCRIPTION) @Nullable Oidc oidc,
    @JsonPropertyDescription(Audit.DESCRIPTION) @Nullable Audit audit,
    @JsonPropertyDescription(ISOLATION) @Nullable Isolation networkPolicy,
    @JsonPropertyDescription(Sleep.DESCRIPTION) @Nullable Sleep sleep,
    @JsonPropertyDescription(METRICS) @Nullable Metrics metrics,
    @JsonPropertyDescription("Kinds of write that the tenant's API denies, outside kube-system.")
        @Nullable WritePermissions writePermissions) {

  static final String HAS_CLASS = "(has(self.className) && self.className != '')";
  static final String MAY_BALANCE =
      "!has(self.controlPlane.service.serviceType) || self.controlPlane.service.serviceType =="
          + " 'LoadBalancer'";

  public static final String KEEP_RETAIN =
      "dataStoreDeletionPolicy cannot be left out while it is Retain; to end that, set it to"
          + " Delete";
  public static final String KEEP_ENCRYPTION =
      "encryption.enabled cannot be left out while it is true; to store Secrets in plain text, set"
          + " it to false";
  public static final String KEEP_ISOLATION =
      "networkPolicy.enabled cannot be left out while it is true; to remove the policy, set it to"
          + " false";
  public static final String KEEP_AUDIT =
      "audit cannot be left out while it is on; to stop the log, set audit.enabled to false";

  public static final String CLASS =
      "The TenantClass that gives whatever this spec leaves out, or leaves at its default. A new"
          + " tenant that names none gets the default class; the empty string means no class.";
  public static final String METRICS =
      "A credential that can only scrape the three components, and a PodMonitor that uses it.";
  public static final String OVERRIDES =
      "Resources to keep in other DataStores. All stores must be etcd, under one CA. Existing"
          + " objects are not moved, so only the entries for events and leases can change later.";
  public static final String ENCRYPTION =
      "Encryption of the cluster's Secrets in the DataStore, with a key of its own.";
  public static final String ISOLATION =
      "The NetworkPolicy, which keeps other tenants away from these pods, and these pods out of the"
          + " management cluster's network.";
  public static final String QUOTA =
      "How much may be stored. Past it, the cluster can read, delete and keep its nodes alive, but"
          + " not grow.";
  public static final String DELETION =
      "What deletion does with the data. Delete, the default, destroys it. Retain leaves it in the"
          + " store, and keeps the keys that open it in the operator's namespace.";

  public enum DeletionPolicy {
    Delete,
    Retain
  }

  public record StoreQuota(
      @JsonPropertyDescription("Size of the live values, such as 500Mi.") @Nullable Quantity size,
      @JsonPropertyDescription("Number of live keys.") @Min(0) @Nullable Long keys) {}

  public record DataStoreOverride(
      @JsonPropertyDescription("The resource as GROUP/PLURAL, such as /events.")
          @Nullable String resource,
      @JsonPropertyDescription("Name of the DataStore that holds it.")
          @Nullable String dataStore) {}

  public record Encryption(
      @JsonPropertyDescription(
              "Whether Secrets are encrypted. A change rewrites those that are stored. Only false"
                  + " turns it off.")
          @Nullable Boolean enabled) {}

  public record Metrics(
      @JsonPropertyDescription("Whether they are made. Turning this on or off restarts the pods.")
          @Nullable Boolean enabled,
      @JsonPropertyDescription("Labels for the PodMonitor, by which a Prometheus selects it.")
          @EmptyIfAbsent
          Map<String, String> labels) {}

  public record Isolation(
      @JsonPropertyDescription(
              "Whether the NetworkPolicy is kept. Left out, it is, unless the tenant has Kamaji's"
                  + " defaults.")
          @Nullable Boolean enabled,
      @JsonPropertyDescription(
              "The pod ranges of the management cluster. Without them, some network plugins let"
                  + " other tenants' pods reach the ports that the Service publishes.")
          @EmptyIfAbsent
          List<String> managementPodCidrs,
      @JsonPropertyDescription("Where the pods may connect to.") @Nullable Egress egress) {}

  public record Pki(
      @JsonPropertyDescription(
              "Algorithm of keys made from now on; existing keys are kept. The service-account key"
                  + " is always RSA-2048.")
          @Default("ECDSA-P256")
          Algorithm keyAlgorithm) {}

  public enum Algorithm {
    @JsonProperty("ECDSA-P256")
    ECDSA_P256,
    @JsonProperty("RSA-2048")
    RSA_2048
  }

  public record WritePermissions(
      @JsonPropertyDescription("Deny the creation of objects.") boolean blockCreation,
      @JsonPropertyDescription("Deny changes to objects.") boolean blockUpdate,
      @JsonPropertyDescription("Deny the deletion of objects.") boolean blockDeletion) {}

  public boolean exposesMetrics() {
    return metrics != null && Boolean.TRUE.equals(metrics.enabled());
  }

  public boolean encrypts() {
    return encryption != null && Boolean.TRUE.equals(encryption.enabled());
  }

  /** Whether encryption is explicitly off. A spec that does not mention it changes nothing. */
  public boolean forbidsEncryption() {
    return encryption != null && Boolean.FALSE.equals(encryption.enabled());
  }

  /** The audit log's settings, unless it is off. */
  public Optional<Audit> auditLog() {
    return Optional.ofNullable(audit).filter(log -> !Boolean.FALSE.equals(log.enabled()));
  }

  /** The operations that are denied, as admission names them. */
  public List<String> blockedOperations() {
    WritePermissions writes =
        requireNonNullElse(writePermissions, new WritePermissions(false, false, false));
    return Stream.of(
            writes.blockCreation ? "CREATE" : "",
            writes.blockUpdate ? "UPDATE" : "",
            writes.blockDeletion ? "DELETE" : "")
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Whether it names a Gateway, or may be given the operator's. */
  public boolean mayHaveRoutes() {
    return controlPlane.gateway() != null
        || (controlPlane.sharedAddress() != null && controlPlane.ingress() == null);
  }
}
