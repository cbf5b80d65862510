package io.kamaji.e2e.certificates;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.AuditLog;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A generated kubeconfig signs in to a real tenant, made with only the chart's rights. */
@Tag("slow")
class GeneratedKubeconfigIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  private static final String GENERATOR =
      """
      apiVersion: kamaji.clastix.io/v1alpha1
      kind: KubeconfigGenerator
      metadata: {name: auditor}
      spec:
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
        user: {stringValue: ann}
        groups: [{stringValue: auditors}, {fromDefinition: metadata.name}]
        controlPlaneEndpointFrom: admin.conf
      """;

  @AfterEach
  void deleteGenerator() {
    MANAGEMENT.run("delete", "kc", "auditor", "--ignore-not-found");
  }

  @Test
  void itSignsInWithOnlyTheRightsThatTheTenantGrantsAndGoesWithItsGenerator() throws IOException {
    AuditLog log = AuditLog.fromNow();
    Kubectl host = namespace.kubectl();
    MANAGEMENT.create(GENERATOR.formatted(namespace.name())).output();
    Tenant tenant = namespace.tenant("audited").create().awaitReady();
    eventually("the generator reports the kubeconfig")
        .until(
            () -> MANAGEMENT.get(JsonNode.class, "kc", "auditor"),
            generator -> generator.at("/status/availableResources").asInt() == 1);

    Kubectl ann = Kubectl.of(host.secretFile("audited-auditor", "value"));

    JsonNode user =
        Kubectl.parse(ann.run("auth", "whoami", "--output=json")).at("/status/userInfo");
    assertThat(user.path("username").asText()).isEqualTo("ann");
    assertThat(user.path("groups"))
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder("auditors", "audited", "system:authenticated");
    assertThat(listsNamespaces(ann)).isFalse();
    tenant
        .inside()
        .run("create", "clusterrolebinding", "audit", "--clusterrole=view", "--group=auditors");
    eventually("the group's binding lets the user in").until(() -> listsNamespaces(ann));

    MANAGEMENT.run("delete", "kc", "auditor");
    eventually("the Secret is gone").until(() -> host.names("secret", "audited-auditor").isEmpty());
    assertThat(log.requests()).isNotEmpty().noneMatch(request -> request.status() == 403);
  }

  private static boolean listsNamespaces(Kubectl user) {
    return user.command().attempt("get", "namespaces").status() == 0;
  }
}
