package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.NODE_ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each Service type gives an admin.conf that works the moment the tenant is Ready. */
@Tag("slow")
class ExposureIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  @Test
  void clusterIp() {
    Tenant tenant = namespace.tenant("cluster-ip").create();

    namespace.kubectl().run("wait", "tcp/cluster-ip", "--for=condition=Ready", "--timeout=3m");

    assertServesAt(tenant, service("cluster-ip").getSpec().getClusterIP() + ":6443");
  }

  @Test
  void nodePort() {
    Tenant tenant =
        namespace
            .tenant("node-port")
            .with("controlPlane: {service: {serviceType: NodePort}}")
            // Below the range from which node ports are handed out unasked.
            .with("networkProfile: {address: " + NODE_ADDRESS + ", port: 30043}")
            .create()
            .awaitReady();

    assertServesAt(tenant, NODE_ADDRESS + ":30043");
  }

  @Test
  void loadBalancerWaitsForItsAddress() {
    // Nothing here serves this class, so the test decides when the address comes.
    Tenant tenant =
        namespace
            .tenant("balanced")
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .with("networkProfile: {loadBalancerClass: example.com/by-hand}")
            .create();
    assertThat(tenant.awaitFalse("Ready", "WaitingForLoadBalancer"))
        .containsIgnoringCase("balancer");
    assertThat(namespace.kubectl().names("deployment", "balanced")).isEmpty();

    // The local cluster derives addresses from cluster IPs, and no tenant gets the one ending in 1.
    namespace
        .kubectl()
        .run(
            "patch",
            "service/balanced",
            "--subresource=status",
            "--patch=status: {loadBalancer: {ingress: [{ip: 172.31.0.1}]}}");

    assertServesAt(tenant.awaitReady(), "172.31.0.1:6443");
  }

  private static void assertServesAt(Tenant tenant, String endpoint) {
    Kubectl inside = tenant.inside();

    assertThat(inside.run("auth", "can-i", "*", "*")).isEqualTo("yes\n");
    assertThat(inside.run("config", "view", "--output=jsonpath={.clusters[0].cluster.server}"))
        .isEqualTo("https://" + endpoint);
    assertThat(tenant.field("/status/controlPlaneEndpoint")).isEqualTo(endpoint);
    tenant.delete();
  }

  private static Service service(String name) {
    return namespace.kubectl().get(Service.class, "service", name);
  }
}
