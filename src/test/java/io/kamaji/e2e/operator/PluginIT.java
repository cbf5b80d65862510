package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer.Security;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PluginIT {
  @Order(1)
  @RegisterExtension
  static final Stores stores = new Stores();

  @Order(2)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private final Command plugin = Plugin.in(namespace);

  @Test
  void statusNamesAMissingAddress() {
    namespace
        .tenant("homeless")
        .with("controlPlane: {service: {serviceType: LoadBalancer}}")
        .with("networkProfile: {loadBalancerClass: example.com/by-hand}")
        .create();

    awaitBlocked("homeless", "WaitingForLoadBalancer", "no load balancer address");
    assertThat(plugin.run("list")).containsPattern("homeless .* WaitingForLoadBalancer");
  }

  @Test
  void statusNamesADataStoreThatIsDown() {
    Stores.Store<Postgres> store = stores.start(host -> new Postgres(Security.TLS, host));
    namespace
        .tenant("stranded")
        .asleep()
        .with("dataStore: " + store.name())
        .create()
        .awaitFalse("Ready", "Sleeping");

    store.server().stop();
    try {
      awaitBlocked("stranded", "DataStoreUnreachable", store.name());
      assertThat(plugin.run("status", "stranded")).containsPattern("DataStoreReachable +False");
    } finally {
      store.server().start();
    }
  }

  @Test
  void statusNamesAMissingImage() {
    namespace
        .tenant("imageless")
        .with("controlPlane: {deployment: {registrySettings: {registry: 'localhost:1'}}}")
        .create();

    awaitBlocked("imageless", "ImageUnavailable", "localhost:1/");
  }

  @Test
  void statusNamesADeletedCa() {
    namespace.tenant("keyless").asleep().create().awaitTrue("CertificatesReady");

    namespace.kubectl().run("delete", "secret", "keyless-ca");

    awaitBlocked("keyless", "KeyMissing", "keyless-ca");
  }

  @Test
  void aRunningTenantIsReachedJoinedRotatedAndMoved() {
    Tenant tenant = namespace.tenant("running").create().awaitReady();
    assertThat(plugin.run("status", "running"))
        .doesNotContain("Blocked by")
        .containsPattern("running-ca +\\S+ +expires in \\d+d")
        .contains("DataStore default (etcd)");
    eventually("usage is measured")
        .untilAsserted(
            () -> assertThat(plugin.run("status", "running")).containsPattern("Usage: \\d+ keys"));
    Kubectl inside = Kubectl.of(LocalCluster.scratchFile(plugin.run("kubeconfig", "running")));
    inside.run("create", "configmap", "kept");

    String join = plugin.run("join-command", "running", "--ttl=10m").strip();
    // kubeadm checks the token and the hash, and writes nothing.
    LocalCluster.onNode("sh")
        .run(
            "-c",
            join.replace(
                "kubeadm join", "kubeadm join phase preflight --ignore-preflight-errors=all"));
    assertThat(
            LocalCluster.tool("kubectl")
                .run(
                    "--kubeconfig=/dev/null",
                    "--server=https://" + join.split(" ", -1)[2],
                    "--token=" + join.split(" ", -1)[4],
                    "--certificate-authority="
                        + namespace.kubectl().secretFile("running-ca", "ca.crt"),
                    "auth",
                    "can-i",
                    "create",
                    "csr",
                    "-A"))
        .contains("yes");

    String served =
        namespace.kubectl().secretValue("running-api-server-certificate", "apiserver.crt");
    List<String> pods = tenant.pods().stream().map(pod -> pod.getMetadata().getName()).toList();
    plugin.run("rotate", "certificates", "running");
    assertThat(namespace.kubectl().secretValue("running-api-server-certificate", "apiserver.crt"))
        .isNotEqualTo(served);
    assertThat(tenant.pods())
        .filteredOn(pod -> !pod.isMarkedForDeletion())
        .isNotEmpty()
        .noneMatch(pod -> pods.contains(pod.getMetadata().getName()));

    String target = stores.etcd(Etcd.CURRENT).name();
    new ApiObject(LocalCluster.MANAGEMENT, "datastore/" + target)
        .awaitTrue("kamaji.clastix.io/DataStoreReachable");
    assertThat(plugin.attempt("migrate", "running", "--to=nowhere").refusal()).contains("nowhere");
    namespace.kubectl().run("annotate", "tcp/running", Annotations.MIGRATION_TIMEOUT + "=1ms");
    assertThat(plugin.attempt("migrate", "running", "--to", target).refusal())
        .contains(Annotations.MIGRATION_TIMEOUT);
    namespace.kubectl().run("annotate", "tcp/running", Annotations.MIGRATION_TIMEOUT + "-");
    Command.Result moved = plugin.attempt("migrate", "running", "--to", target);
    moved.output();
    assertThat(moved.stderr()).contains("Move from DataStore default", "is on DataStore " + target);
    assertThat(tenant.field("/status/storage/dataStoreName")).isEqualTo(target);
    eventually("the data is there").untilAsserted(() -> inside.run("get", "configmap", "kept"));
  }

  @Test
  void theHabitsOfKubectlHold() {
    namespace.tenant("listed").asleep().create().awaitFalse("Ready", "Sleeping");

    assertThat(plugin.run("list", "-A"))
        .startsWith("NAMESPACE")
        .containsPattern(namespace.name() + " +listed +Sleeping");
    assertThat(
            Kubectl.parse(plugin.run("list", "-o", "json")).path("items").findValuesAsText("name"))
        .contains("listed");
    assertThat(
            Kubectl.parse(plugin.run("status", "listed", "-oyaml"))
                .at("/blockedBy/reason")
                .asText())
        .isEqualTo("Sleeping");
    String context = Plugin.kubectl().run("config", "current-context").strip();
    assertThat(plugin.run("list", "--context", context)).contains("listed");
    assertThat(
            List.of(
                plugin.attempt("list", "--context=other"),
                plugin.attempt("status", "nobody"),
                plugin.attempt("list", "--colour"),
                plugin.attempt("backup", "listed", "--key-secret=nobody", "--location=any"),
                plugin.attempt("list", "--kubeconfig=/none")))
        .allSatisfy(
            result -> {
              assertThat(result.status()).isOne();
              assertThat(result.stdout()).isEmpty();
              assertThat(result.stderr())
                  .containsAnyOf("\"other\"", "\"nobody\" not found", "--colour", "/none")
                  .doesNotContain("Exception");
            });
  }

  @Test
  void kubectlCompletesCommandsFlagsAndNames() {
    namespace.tenant("completed").asleep().create();
    Plugin.addProgram("kubectl_complete-kamaji", Plugin.kubectl().run("kamaji", "completion"));
    Command complete = Plugin.kubectl().with("__complete", "kamaji");

    assertThat(complete.run("r").lines())
        .containsExactly("render", "restore", "rollout", "rotate", ":4");
    assertThat(complete.run("backup", "--lo").lines()).containsExactly("--location", ":4");
    assertThat(complete.run("rotate", "ca", "-n", namespace.name(), "comp").lines())
        .containsExactly("completed", ":4");
  }

  @Test
  void renderGivesThePodsThatTheOperatorMakes() {
    String manifest =
        """
        apiVersion: kamaji.clastix.io/v1alpha1
        kind: TenantControlPlane
        metadata: {name: rendered}
        spec:
          dataStoreSchema: rendered
          controlPlane: {deployment: {replicas: 0}, service: {serviceType: ClusterIP}}
          kubernetes: {version: 1.34.3}
          networkProfile: {address: 172.30.0.1}
          audit: {level: Metadata}
          networkPolicy: {enabled: true}
          addons:
        """;
    namespace.kubectl().apply(manifest);
    namespace.object("tcp/rendered").awaitFalse("Ready", "Sleeping");
    String store = LocalCluster.MANAGEMENT.run("get", "datastore", "default", "-oyaml");

    JsonNode objects =
        Kubectl.parse(
                plugin
                    .with("render", "-f", "-", "-o", "json")
                    .feed(manifest + "---\n" + store)
                    .output())
            .path("items");

    assertThat(objects)
        .extracting(object -> object.path("kind").asText())
        .contains("Service", "Deployment", "ConfigMap", "NetworkPolicy");
    assertThat(objects)
        .allSatisfy(
            object -> {
              JsonNode real =
                  namespace
                      .object(
                          object.path("kind").asText() + "/" + object.at("/metadata/name").asText())
                      .read();
              assertThat(object.findValues("args")).isEqualTo(real.findValues("args"));
              assertThat(object.findValues("image")).isEqualTo(real.findValues("image"));
            });
    assertThat(plugin.run("render", "--inside", "-f", "kubernetes/samples/tenant.yaml"))
        .contains("name: coredns", "name: kubeadm-config");
  }

  private void awaitBlocked(String tenant, String reason, String cause) {
    eventually("status names " + reason)
        .untilAsserted(
            () ->
                assertThat(plugin.run("status", tenant).lines().skip(1).findFirst().orElseThrow())
                    .contains("Blocked by " + reason, cause));
  }
}
