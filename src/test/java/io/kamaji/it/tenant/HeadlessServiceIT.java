package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant whose Service has no cluster IP is reached at its pods. */
class HeadlessServiceIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Resources PODS = SANDBOX.in("/api/v1", "pods");

  // Nothing listens at either: the tenant's API server is bound to Machine.LOOPBACK alone.
  private static final String DECLARED_ADDRESS = "127.0.0.2";
  private static final String DEAD_POD = "127.0.0.3";

  @Test
  void theOperatorFollowsTheReadyPods() {
    SANDBOX.in("/api/v1", "serviceaccounts").create(Manifests.yaml("{metadata: {name: default}}"));
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                TestHost.uniqueName("headless"),
                "{controlPlane: {service: {headless: true}}, networkProfile: {address: %s, port: %d}}"
                    .formatted(DECLARED_ADDRESS, TestHost.freeAddress().port())));
    tenant.awaitSettled();
    assertThat(SANDBOX.services.get(tenant.name()).at("/spec/clusterIP").asText())
        .isEqualTo("None");
    assertThat(tenant.get().at("/status/controlPlaneEndpoint").asText())
        .startsWith(DECLARED_ADDRESS + ":");

    try (TenantApiServer api = new TenantApiServer(tenant, Etcd.shared(Etcd.CURRENT))) {
      Resources inside = new Resources(api.http, "/api/v1/namespaces/kube-system/configmaps");
      String dead = addReadyPod(tenant, "a", DEAD_POD);
      tenant.finishRollout();
      SANDBOX.tenants.awaitCondition(tenant.name(), "TenantConfigured", "TenantUnreachable");

      addReadyPod(tenant, "b", TestHost.LOOPBACK);
      SANDBOX.tenants.awaitCondition(tenant.name(), "TenantConfigured", "Configured");
      JsonNode configured = Manifests.condition(tenant.get(), "TenantConfigured");

      // A condition's time is in whole seconds, so only then would a change and its undoing show.
      Instant since = Instant.parse(configured.path("lastTransitionTime").asText());
      eventually(() -> assertThat(Instant.now()).isAfter(since.plusSeconds(1)));
      PODS.erase(dead);
      SANDBOX.awaitEarlierPasses();
      inside.delete("kubeadm-config");
      eventually(() -> assertThat(inside.exists("kubeadm-config")).isTrue());
      assertThat(Manifests.condition(tenant.get(), "TenantConfigured"))
          .as("a change of pods is no news about the tenant")
          .isEqualTo(configured);
    }
  }

  private static String addReadyPod(TestTenant tenant, String suffix, String ip) {
    String name = tenant.name() + "-" + suffix;
    ObjectNode pod =
        Manifests.merged(
            Json.object(),
            "{metadata: {name: %s}, spec: {containers: [{name: a, image: a}]}}".formatted(name));
    pod.withObject("/metadata")
        .set("labels", SANDBOX.deployments.get(tenant.name()).at("/spec/template/metadata/labels"));
    PODS.create(pod);
    PODS.patch(
        name + "/status",
        "{status: {phase: Running, podIP: %s, conditions: [{type: Ready, status: 'True'}]}}"
            .formatted(ip));
    return name;
  }
}
