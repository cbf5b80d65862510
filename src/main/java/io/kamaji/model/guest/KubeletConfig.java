package io.kamaji.model.guest;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.tenant.KubernetesSettings;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The configuration that joining kubelets download, with only fields that all versions know. */
public final class KubeletConfig {
  private KubeletConfig() {}

  record Document(
      String apiVersion,
      String kind,
      Authentication authentication,
      Authorization authorization,
      KubernetesSettings.@Nullable CgroupDriver cgroupDriver,
      List<String> clusterDNS,
      String clusterDomain,
      boolean rotateCertificates,
      String staticPodPath) {}

  record Authentication(Toggle anonymous, Toggle webhook, X509 x509) {}

  record Toggle(boolean enabled) {}

  record X509(String clientCAFile) {}

  record Authorization(String mode) {}

  public static JsonNode document(Tenant tenant) {
    KubernetesSettings.Kubelet kubelet = tenant.spec().kubernetes().kubelet();
    Document document =
        new Document(
            "kubelet.config.k8s.io/v1beta1",
            "KubeletConfiguration",
            new Authentication(
                new Toggle(false), new Toggle(true), new X509("/etc/kubernetes/pki/ca.crt")),
            new Authorization("Webhook"),
            kubelet.cgroupfs(),
            tenant.networks().dnsAddresses(),
            tenant.network().clusterDomain(),
            /* rotateCertificates= */ true,
            "/etc/kubernetes/manifests");
    return ConfigPatches.apply(
        document,
        kubelet.configurationJSONPatches(),
        "spec.kubernetes.kubelet.configurationJSONPatches");
  }
}
