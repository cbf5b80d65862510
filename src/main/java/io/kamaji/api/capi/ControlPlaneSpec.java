package io.kamaji.api.capi;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import io.kamaji.api.tenant.Audit;
import io.kamaji.api.tenant.KubernetesSettings;
import io.kamaji.api.tenant.Oidc;
import io.kamaji.api.tenant.Probes;
import io.kamaji.api.tenant.Sleep;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user asks for. {@code Mapping} says where each field goes. */
@ValidationRule(
    value =
        "(has(self.deployment) && has(self.deployment.externalClusterReference)) =="
            + " (has(oldSelf.deployment) && has(oldSelf.deployment.externalClusterReference))",
    message = "deployment.externalClusterReference cannot be added or removed")
public record ControlPlaneSpec(
    @JsonPropertyDescription(TenantSpec.CLASS) @Size(max = 253) @Nullable String className,
    @JsonPropertyDescription(
            "The Kubernetes version, such as v1.34.3. It can rise one minor version at a time and"
                + " cannot fall below a minor version that has run.")
        @Required
        String version,
    @JsonPropertyDescription(
            "Number of pods. Zero puts the control plane to sleep and keeps its data.")
        @Default("2")
        @SpecReplicas
        int replicas,
    @JsonPropertyDescription(
            "Where clients reach the API server. If left empty it is filled in and kept current;"
                + " otherwise it is an address of yours in front of the Service.")
        @Nullable ApiEndpoint controlPlaneEndpoint,
    @JsonPropertyDescription(
            "Name of the DataStore; changing it migrates the data. Defaults to a match of"
                + " dataStoreSelector, or else the operator's --datastore.")
        @Nullable String dataStoreName,
    @JsonPropertyDescription(
            "Without dataStoreName, chooses the healthy DataStore with these labels that has the"
                + " fewest tenants. The choice is made once.")
        @Nullable LabelSelector dataStoreSelector,
    @JsonPropertyDescription(TenantSpec.QUOTA) TenantSpec.@Nullable StoreQuota dataStoreQuota,
    @JsonPropertyDescription(TenantSpec.DELETION)
        TenantSpec.@Nullable DeletionPolicy dataStoreDeletionPolicy,
    @JsonPropertyDescription(
            "The key prefix, database or bucket in the DataStore. Defaults to the"
                + " TenantControlPlane's UID.")
        @Nullable String dataStoreSchema,
    @JsonPropertyDescription("The user in the DataStore. Defaults to the TenantControlPlane's UID.")
        @ValidationRule(value = "self == oldSelf", message = "dataStoreUsername cannot be changed")
        @Nullable String dataStoreUsername,
    @JsonPropertyDescription(TenantSpec.OVERRIDES) @EmptyIfAbsent
        List<TenantSpec.DataStoreOverride> dataStoreOverrides,
    @JsonPropertyDescription(
            "Components to run inside the cluster. An entry, even an empty one, turns its component"
                + " on.")
        @Nullable ControlPlaneAddons addons,
    @JsonPropertyDescription(
            "Admission plugins to enable. Defaults to a TenantControlPlane's list.")
        @EmptyIfAbsent
        List<KubernetesSettings.AdmissionPlugin> admissionControllers,
    @JsonPropertyDescription("Settings for the workers' kubelets and for reaching them.")
        @Default(
            "{\"cgroupfs\":\"systemd\",\"preferredAddressTypes\":[\"InternalIP\",\"ExternalIP\",\"Hostname\"]}")
        KubernetesSettings.Kubelet kubelet,
    @JsonPropertyDescription("Registry host and path of the three components' images.")
        @Default("registry.k8s.io")
        String registry,
    @JsonPropertyDescription("The API server's container.") @Nullable Container apiServer,
    @JsonPropertyDescription("The controller manager's container.")
        @Nullable Container controllerManager,
    @JsonPropertyDescription("The scheduler's container.") @Nullable Container scheduler,
    @JsonPropertyDescription("The kine container, which a control plane on etcd does not run.")
        @Nullable Kine kine,
    @JsonPropertyDescription("How the API server is exposed.")
        @Default("{\"serviceType\":\"LoadBalancer\"}")
        ControlPlaneNetwork network,
    @JsonPropertyDescription("The pods, and the cluster in which they run.")
        @Nullable Placement deployment,
    @JsonPropertyDescription("How the cluster's keys are made.") TenantSpec.@Nullable Pki pki,
    @JsonPropertyDescription(TenantSpec.ENCRYPTION) TenantSpec.@Nullable Encryption encryption,
    @JsonPropertyDescription(Oidc.DESCRIPTION) @Nullable Oidc oidc,
    @JsonPropertyDescription(Audit.DESCRIPTION) @Nullable Audit audit,
    @JsonPropertyDescription(Sleep.DESCRIPTION) @Nullable Sleep sleep,
    @JsonPropertyDescription(TenantSpec.METRICS) TenantSpec.@Nullable Metrics metrics,
    @JsonPropertyDescription(TenantSpec.ISOLATION) TenantSpec.@Nullable Isolation networkPolicy) {

  public record Container(
      @JsonPropertyDescription("Image name within the registry.") @Size(min = 1)
          @Nullable String containerImageName,
      @JsonPropertyDescription("More flags, as --name=value.") @EmptyIfAbsent
          List<String> extraArgs,
      @JsonPropertyDescription("Where it mounts deployment.extraVolumes.") @EmptyIfAbsent
          List<VolumeMount> extraVolumeMounts,
      @JsonPropertyDescription(
              "Timings of its probes. They win over deployment.probes, field by field.")
          Probes.@Nullable ProbeSet probes,
      @JsonPropertyDescription("Requests and limits.") @Nullable ResourceRequirements resources) {}

  public record Kine(
      @JsonPropertyDescription("More flags, as --name=value.") @EmptyIfAbsent
          List<String> extraArgs,
      @JsonPropertyDescription("Requests and limits.") @Nullable ResourceRequirements resources) {}
}
