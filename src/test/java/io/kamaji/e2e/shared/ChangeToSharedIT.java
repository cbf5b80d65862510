package io.kamaji.e2e.shared;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant with a load balancer and a worker takes the shared address, and another an Ingress. */
@Tag("slow")
class ChangeToSharedIT {
  @Order(1)
  @RegisterExtension
  static final Traefik traefik = new Traefik();

  @Order(2)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private final Worker worker = new Worker();

  @AfterEach
  void removeWorker() {
    worker.remove();
  }

  @Test
  void itsPodsChangeOnlyOnceTheAgentWorksAndItsOldAddressStays() {
    Tenant tenant =
        namespace
            .tenant("grown")
            .withAddons()
            .with("addons: {konnectivity: {}}")
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .create()
            .awaitReady();
    Kubectl old = tenant.inside();
    String oldAddress = addressOfKubernetes(old);
    worker.join(tenant);
    ClientPod pod = ClientPod.start(old);

    tenant.patch("spec: {controlPlane: {sharedAddress: {agentImage: localhost/missing:1}}}");

    assertThat(tenant.awaitFalse("SharedAddressReady", "AgentsNotReady"))
        .contains("Pods keep the earlier address");
    assertThat(addressOfKubernetes(old)).isEqualTo(oldAddress);
    assertThat(old.in("kube-system").configValue("kube-proxy", "kubeconfig.conf"))
        .contains(oldAddress);
    pod.awaitApi();

    tenant
        .patch("spec: {controlPlane: {sharedAddress: {agentImage: null}}}")
        .awaitTrue("SharedAddressReady");

    assertThat(addressOfKubernetes(old)).isEqualTo("240.0.0.10");
    old.in("kube-system").run("rollout", "status", "daemonsets", "--timeout=3m");
    new ClientPod(Traefik.inside(tenant)).awaitApi();
    assertThat(Traefik.inside(tenant).run("cluster-info"))
        .contains("grown." + namespace.name() + ".k8s.test");
    assertThat(old.run("get", "nodes")).contains(" Ready ");

    String undo = "spec: {controlPlane: {sharedAddress: null}}";
    assertThat(tenant.attemptPatch(undo).refusal()).contains("cut off");
    namespace
        .kubectl()
        .run(
            "annotate",
            "tcp/grown",
            "kamaji.clastix.io/accept-cut-off=" + tenant.field("/metadata/generation"));
    tenant.patch(undo).awaitReady();

    assertThat(addressOfKubernetes(old)).isEqualTo(oldAddress);
    assertThat(old.in("kube-system").names("daemonset", "kamaji-tunnel")).isEmpty();
    assertThat(namespace.kubectl().names("tlsroutes")).isEmpty();
    pod.awaitApi();
  }

  @Test
  void anIngressThatPassesTlsThroughCarriesEverythingToo() {
    Tenant tenant =
        namespace
            .tenant("ingress")
            .withAddons()
            .with("addons: {konnectivity: {}}")
            .with(
                """
                controlPlane:
                  sharedAddress: {}
                  ingress:
                    hostname: own.%s.k8s.test:443
                    ingressClassName: nginx
                    additionalMetadata: {annotations: {nginx.ingress.kubernetes.io/ssl-passthrough: "true"}}
                """
                    .formatted(namespace.name()))
            .create()
            .awaitReady();
    worker.join(tenant);

    ClientPod pod = ClientPod.start(Traefik.inside(tenant));

    assertThat(pod.inside().run("logs", "client")).isEqualTo("hi\n");
    assertThat(addressOfKubernetes(pod.inside())).isEqualTo("240.0.0.10");
    tenant.awaitTrue("SharedAddressReady");
  }

  private static String addressOfKubernetes(Kubectl inside) {
    return new ApiObject(inside, "endpointslice/kubernetes").field("/endpoints/0/addresses/0");
  }
}
