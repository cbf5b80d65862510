package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.kamaji.api.PatchOperation;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tenant's Kubernetes version and component settings. */
public record KubernetesSettings(
    @JsonPropertyDescription(
            "The Kubernetes version, such as v1.34.3. It can rise one minor version at a time and"
                + " cannot fall below a minor version that has run.")
        @Required
        String version,
    @JsonPropertyDescription(
            "Whether to run the patch release that the tenant's class names for this minor version,"
                + " if that is newer.")
        @Nullable Boolean followPatchRelease,
    @JsonPropertyDescription("Settings for the workers' kubelets and for reaching them.")
        @Default("{}")
        Kubelet kubelet,
    @JsonPropertyDescription("Admission plugins to enable beside the API server's own defaults.")
        @Default(
            "[\"CertificateApproval\",\"CertificateSigning\",\"CertificateSubjectRestriction\",\"DefaultIngressClass\",\"DefaultStorageClass\",\"DefaultTolerationSeconds\",\"LimitRanger\",\"MutatingAdmissionWebhook\",\"NamespaceLifecycle\",\"PersistentVolumeClaimResize\",\"Priority\",\"ResourceQuota\",\"RuntimeClass\",\"ServiceAccount\",\"StorageObjectInUseProtection\",\"TaintNodesByCondition\",\"ValidatingAdmissionWebhook\"]")
        @EmptyIfAbsent
        List<AdmissionPlugin> admissionControllers) {

  public record Kubelet(
      @JsonPropertyDescription(
              "The kubelets' cgroup driver. Deprecated: patch /cgroupDriver instead.")
          @Nullable CgroupDriver cgroupfs,
      @JsonPropertyDescription(
              "RFC 6902 patches for the KubeletConfiguration that joining workers download.")
          @EmptyIfAbsent
          List<PatchOperation> configurationJSONPatches,
      @JsonPropertyDescription(
              "The node addresses at which the API server dials a kubelet, best first.")
          @Default("[\"InternalIP\",\"ExternalIP\",\"Hostname\"]")
          @Size(min = 1)
          List<AddressType> preferredAddressTypes) {}

  public enum CgroupDriver {
    @JsonProperty("systemd")
    SYSTEMD,
    @JsonProperty("cgroupfs")
    CGROUPFS
  }

  public enum AddressType {
    Hostname,
    InternalIP,
    ExternalIP,
    InternalDNS,
    ExternalDNS
  }

  public enum AdmissionPlugin {
    AlwaysAdmit,
    AlwaysDeny,
    AlwaysPullImages,
    CertificateApproval,
    CertificateSigning,
    CertificateSubjectRestriction,
    DefaultIngressClass,
    DefaultStorageClass,
    DefaultTolerationSeconds,
    DenyEscalatingExec,
    DenyExecOnPrivileged,
    DenyServiceExternalIPs,
    EventRateLimit,
    ExtendedResourceToleration,
    ImagePolicyWebhook,
    LimitPodHardAntiAffinityTopology,
    LimitRanger,
    MutatingAdmissionWebhook,
    NamespaceAutoProvision,
    NamespaceExists,
    NamespaceLifecycle,
    NodeRestriction,
    OwnerReferencesPermissionEnforcement,
    PersistentVolumeClaimResize,
    PersistentVolumeLabel,
    PodNodeSelector,
    PodSecurity,
    PodSecurityPolicy,
    PodTolerationRestriction,
    Priority,
    ResourceQuota,
    RuntimeClass,
    SecurityContextDeny,
    ServiceAccount,
    StorageObjectInUseProtection,
    TaintNodesByCondition,
    ValidatingAdmissionWebhook
  }
}
