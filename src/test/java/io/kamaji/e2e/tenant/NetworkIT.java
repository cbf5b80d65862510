package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A dual-stack tenant whose public endpoint moves. Nothing dials the addresses that it is given.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class NetworkIT {
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private static Tenant tenant;

  @BeforeAll
  static void createTenant() {
    tenant =
        namespace
            .tenant("moving")
            .withAddons()
            .with(
                """
                networkProfile:
                  serviceCidrs: [10.97.0.0/16, "fd00:97::/108"]
                  podCidrs: [10.245.0.0/16, "fd00:245::/56"]
                """)
            .create()
            .awaitReady();
  }

  @Test
  @Order(1)
  void dnsHasAnAddressOfEachFamily() {
    Service dns = tenant.inside().in("kube-system").get(Service.class, "service/kube-dns");

    assertThat(dns.getSpec().getIpFamilies()).containsExactly("IPv4", "IPv6");
    assertThat(dns.getSpec().getClusterIPs()).containsExactly("10.97.0.10", "fd00:97::10");
  }

  @Test
  @Order(2)
  void anAdvertisedAddressReachesEverything() {
    assertMoves("networkProfile: {advertiseAddress: 192.0.2.10}", "192.0.2.10", 6443);
  }

  @Test
  @Order(3)
  void anIngressHostnameReachesEverythingAndSoDoesTheNext() {
    for (String host : List.of("first.example.test", "second.example.test")) {
      assertMoves("controlPlane: {ingress: {hostname: '" + host + ":443'}}", host, 443);

      assertThat(namespace.kubectl().run("get", "ingress/moving", "--output=jsonpath={..host}"))
          .isEqualTo(host);
    }
  }

  private static void assertMoves(String change, String host, int port) {
    assertThat(tenant.insideByClusterIp(host).command().attempt("get", "--raw=/readyz").refusal())
        .contains("certificate is valid for");

    tenant.patch("spec: {" + change + "}").awaitReady();

    Kubectl inside = tenant.insideByClusterIp(host).in("kube-system");
    // For a moment the Service may still lead to a pod that is stopping.
    eventually("the served certificate names " + host)
        .during(Duration.ofSeconds(1))
        .untilAsserted(() -> inside.run("get", "--raw=/readyz"));
    Kubectl management = namespace.kubectl();
    assertThat(
            Stream.of(
                    management.secretValue("moving-admin-kubeconfig", "admin.conf"),
                    management.secretValue("moving-admin-kubeconfig", "super-admin.conf"),
                    inside.in("kube-public").configValue("cluster-info", "kubeconfig"),
                    inside.configValue("kube-proxy", "kubeconfig.conf"))
                .map(kubeconfig -> Kubectl.parse(kubeconfig).at("/clusters/0/cluster/server"))
                .map(JsonNode::asText))
        .containsOnly("https://" + host + ":" + port);
    JsonNode kubeadm = Kubectl.parse(inside.configValue("kubeadm-config", "ClusterConfiguration"));
    assertThat(kubeadm.path("controlPlaneEndpoint").asText()).isEqualTo(host + ":" + port);
  }
}
