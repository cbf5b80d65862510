package io.kamaji.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Party;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Plugin;
import io.kamaji.json.Json;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant under an operator that runs on OpenShift, in its node's network. */
class PlatformIT {
  @RegisterExtension
  static final Sandbox SANDBOX =
      Sandbox.withOperator("--leader-elect=false", "--openshift", "--host-network");

  @BeforeAll
  static void createTenant() {
    Resources.NAMESPACES.patch(
        SANDBOX.namespace,
        """
        metadata:
          annotations:
            openshift.io/sa.scc.uid-range: 1000680000/10000
            openshift.io/sa.scc.supplemental-groups: 1000690000/10000
        """);
    SANDBOX.create(Manifests.tenant("alpha", "{addons: {konnectivity: {}}}")).awaitSettled();
  }

  @Test
  void everyIdIsFromTheNamespacesRanges() {
    JsonNode pod = SANDBOX.deployments.get("alpha").at("/spec/template/spec");

    assertThat(pod.findValuesAsText("runAsUser")).hasSize(4).containsOnly("1000680000");
    assertThat(pod.findValuesAsText("fsGroup")).containsExactly("1000690000");
    assertThat(pod.toString()).doesNotContain("65532");
  }

  /** Cilium matches a node by no address, so only a rule without peers lets this through. */
  @Test
  void itsPodsReachTheWebhookAtANodeAndNoOtherPortThere() {
    NetworkPolicy policy = Json.read(SANDBOX.networkPolicies.get("alpha"), NetworkPolicy.class);
    NetworkPolicyEvaluator traffic = new NetworkPolicyEvaluator(List.of(policy), Plugin.CILIUM);
    Party pod = Party.tenant("10.244.1.2", SANDBOX.namespace, "alpha");
    Party node = Party.node("10.0.0.1");

    assertThat(traffic.allows(pod, node, SANDBOX.operator().webhook.port())).isTrue();
    assertThat(traffic.allows(pod, node, 10250)).isFalse();
  }
}
