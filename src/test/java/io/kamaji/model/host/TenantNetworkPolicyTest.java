package io.kamaji.model.host;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Json;
import org.junit.jupiter.api.Test;

class TenantNetworkPolicyTest {
  @Test
  void itAdmitsItsOwnPodsAndAllButOtherTenants() {
    JsonNode policy =
        Json.tree(
            TenantNetworkPolicy.of(
                    tenant(
                        spec(
                            "networkPolicy",
                            "{enabled: true, managementPodCidrs: [10.244.0.0/16]}"),
                        spec("addons.konnectivity", "{}")))
                .orElseThrow());

    assertThat(policy.at("/spec/podSelector/matchLabels/kamaji.clastix.io~1name").asText())
        .isEqualTo("alpha");
    assertThat(policy.at("/spec/ingress"))
        .isEqualTo(
            io.kamaji.model.Manifests.yaml(
                """
                - from:
                    - podSelector: %s
                    - namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: Exists}]}
                      podSelector: {matchExpressions: [{key: kamaji.clastix.io/name, operator: DoesNotExist}]}
                - from:
                    - ipBlock: {cidr: 0.0.0.0/0, except: [10.244.0.0/16]}
                    - ipBlock: {cidr: "::/0"}
                  ports: [{port: 6443, protocol: TCP}, {port: 8132, protocol: TCP}]
                """
                    .formatted(policy.at("/spec/podSelector"))));
  }

  @Test
  void thereIsNoneUnlessAskedFor() {
    assertThat(TenantNetworkPolicy.of(tenant())).isEmpty();
    assertThat(TenantNetworkPolicy.of(tenant(spec("networkPolicy", "{enabled: false}")))).isEmpty();
  }
}
