package io.kamaji.e2e.takeover;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Manifests shaped as Kamaji's users and its Cluster API provider write them. */
@Tag("slow")
class KamajiManifestsIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  @Test
  void spelledOutDefaultsAndTwoUpgrades() throws IOException {
    Tenant tenant = create("spelled-out-defaults");
    Kubectl system = tenant.inside().in("kube-system");

    assertThat(dnsAddress(system)).isEqualTo("10.95.0.10");
    assertThat(clusterCidr(system)).isEqualTo("10.243.0.0/16");
    for (String version : List.of("v1.32.3", "v1.33.4", "v1.34.3")) {
      tenant.patch("spec: {kubernetes: {version: " + version + "}}").awaitReady();

      assertThat(tenant.field("/status/kubernetesResources/version/version")).isEqualTo(version);
      assertThat(system.run("get", "daemonset/kube-proxy", "--output=jsonpath={..image}"))
          .isEqualTo("registry.k8s.io/kube-proxy:" + version);
    }
    tenant.delete();
  }

  @Test
  void ownRangesAndAllThreeAddons() throws IOException {
    Tenant tenant = create("own-ranges");
    Kubectl system = tenant.inside().in("kube-system");

    assertThat(clusterCidr(system)).isEqualTo("10.241.0.0/16");
    assertThat(dnsAddress(system)).isEqualTo("10.95.0.10");
    assertThat(kubeletsDns(system)).containsExactly("10.95.0.10");
    assertThat(tenant.pods().get(0).getSpec().getContainers())
        .extracting(Container::getImage)
        .contains("registry.k8s.io/kas-network-proxy/proxy-server:v0.33.0");
    assertThat(system.run("get", "daemonset/konnectivity-agent", "--output=jsonpath={..image}"))
        .isEqualTo("registry.k8s.io/kas-network-proxy/proxy-agent:v0.33.0");
    tenant.delete();
  }

  @Test
  void emptyObjectsFromTheProvider() throws IOException {
    Tenant tenant = create("from-provider");

    assertThat(tenant.field("/status/controlPlaneEndpoint")).isEqualTo("192.0.2.241:6443");
    assertThat(List.of("schema", "user"))
        .extracting(field -> tenant.field("/status/storage/setup/" + field))
        .containsOnly(storePrefix() + "_alpha");
    JsonNode strategy =
        namespace.kubectl().get(JsonNode.class, "deployment/alpha").at("/spec/strategy");
    assertThat(strategy)
        .isEqualTo(
            Kubectl.parse(
                "type: RollingUpdate\nrollingUpdate: {maxSurge: 100%, maxUnavailable: 0}"));
    assertThat(kubeletsDns(tenant.insideByClusterIp("192.0.2.241").in("kube-system")))
        .containsExactly("172.31.0.10");
    tenant.delete();
  }

  private static Tenant create(String file) throws IOException {
    String manifest = Files.readString(Path.of("src/test/resources/e2e/tenants", file + ".yaml"));
    return new Tenant(
            namespace.kubectl(), Kubectl.parse(manifest.replace("NAMESPACE", storePrefix())))
        .create()
        .awaitReady();
  }

  /** A user name stays with its first namespace, so a fixed one would work once on a cluster. */
  private static String storePrefix() {
    return namespace.name().replace('-', '_');
  }

  private static String dnsAddress(Kubectl system) {
    return system.get(Service.class, "service/kube-dns").getSpec().getClusterIP();
  }

  private static String clusterCidr(Kubectl system) {
    return Kubectl.parse(system.configValue("kube-proxy", "config.conf"))
        .path("clusterCIDR")
        .asText();
  }

  private static List<String> kubeletsDns(Kubectl system) {
    JsonNode kubelet = Kubectl.parse(system.configValue("kubelet-config", "kubelet"));
    return kubelet.path("clusterDNS").valueStream().map(JsonNode::asText).toList();
  }
}
