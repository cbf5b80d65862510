package io.kamaji.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.DeployedApiServer;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a tenant's pods take from their namespace, and what they allow a worker. */
class TenantPodsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  @BeforeAll
  static void addServiceAccounts() {
    Stream.of("default", "own")
        .map(name -> Manifests.yaml("{metadata: {name: " + name + "}}"))
        .forEach(SANDBOX.in("/api/v1", "serviceaccounts")::create);
  }

  @Test
  void aPodGetsNoTokenAndNoServiceLinks() {
    JsonNode pod = podOf("plain", "{additionalContainers: [{name: extra, image: extra}]}");

    assertThat(pod.toString()).doesNotContain("serviceAccountToken");
    assertThat(pod.at("/spec/enableServiceLinks").asBoolean(true)).isFalse();
  }

  @Test
  void aPodGetsTheTokenThatItsUserAsksFor() {
    assertThat(podOf("named", "{serviceAccountName: own}").toString())
        .contains("serviceAccountToken");
    assertThat(podOf("asked", "{automountServiceAccountToken: true}").toString())
        .contains("serviceAccountToken");
  }

  @Test
  void aWorkerChangesOnlyItsOwnNodeAndCannotHandItselfASecret() {
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant("workers", "{" + TenantApiServer.networkProfile() + "}"));
    tenant.awaitSettled();
    User admin = User.of(tenant, "admin", "system:masters");
    User worker = User.of(tenant, "system:node:one", "system:nodes");
    // A node may read the Secrets of the pods that are bound to it.
    String podWithSecret =
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: reader}
        spec: {nodeName: one, containers: [{name: a, image: a, envFrom: [{secretRef: {name: other}}]}]}
        """;

    try (DeployedApiServer server = new DeployedApiServer(tenant)) {
      server.daemon.awaitUntil(() -> admin.run("", "get", "namespace", "default").status() == 0);
      admin.create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}").text();
      admin.create("{apiVersion: v1, kind: Node, metadata: {name: two}}").text();
      worker.create("{apiVersion: v1, kind: Node, metadata: {name: one}}").text();

      worker.run("", "annotate", "node", "one", "a=b").text();
      assertThat(worker.create("{apiVersion: v1, kind: Node, metadata: {name: three}}").refusal())
          .contains("not allowed to modify");
      assertThat(worker.create(podWithSecret).refusal()).contains("mirror");
      admin.create(podWithSecret).text();
    }
  }

  private record User(Path kubeconfig) {
    static User of(TestTenant tenant, String name, String group) {
      Credential ca = Certificates.in(tenant.secret("ca"), "ca");
      HostPort server =
          new HostPort(TestHost.LOOPBACK, tenant.get().at("/spec/networkProfile/port").asInt());
      return new User(ApiServer.kubeconfig(server, ca, Certificates.client(ca, name, group)));
    }

    CommandResult create(String yaml) {
      return run(Manifests.yaml(yaml).toString(), "create", "--validate=false", "--filename=-");
    }

    CommandResult run(String input, String... arguments) {
      return ApiServer.kubectl(
          input,
          Stream.concat(Stream.of("--kubeconfig=" + kubeconfig), Stream.of(arguments))
              .toArray(String[]::new));
    }
  }

  /** The pod that the API server makes of the template of a tenant with these settings. */
  private static JsonNode podOf(String name, String deployment) {
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant(name, "{controlPlane: {deployment: " + deployment + "}}"));
    tenant.awaitSettled();
    return SANDBOX
        .in("/api/v1", "pods")
        .tryCreate(Manifests.merged(Json.tree(template(tenant)), "{metadata: {name: pod}}"))
        .accepted();
  }

  private static PodTemplateSpec template(TestTenant tenant) {
    return Json.read(
        SANDBOX.deployments.get(tenant.name()).at("/spec/template"), PodTemplateSpec.class);
  }
}
