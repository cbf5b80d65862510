package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import io.kamaji.model.guest.KubeProxy;
import io.kamaji.model.guest.KubeletConfig;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Admission refuses what the real programs cannot run with, and status tells of the rest. */
class PreflightIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Etcd STORE = Etcd.shared(Etcd.CURRENT);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mistyped-patch | spec.addons.kubeProxy.configurationJSONPatches: /conntrack/maxPerCore must be a whole number
          narrow-pod-range | spec.networkProfile.podCidrs: fd00:244::/112 is narrower than /64
          removed-flag | extraArgs.apiServer: --cloud-provider was removed in Kubernetes 1.33
          """)
  void aManifestThatCannotWorkIsRefused(String file, String words) {
    assertThat(SANDBOX.tenants.tryCreate(fault(file)).refusal()).contains(words);
  }

  @Test
  void anUpgradeIsRefusedUntilTheDroppedFlagIsGone() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(fault("removed-flag"), "{spec: {kubernetes: {version: v1.32.3}}}"));
    JsonNode upgrade = Manifests.yaml("{spec: {kubernetes: {version: v1.33.4}}}");

    assertThat(SANDBOX.tenants.tryPatch(tenant.name(), upgrade).refusal())
        .contains("--cloud-provider", "1.33");
    SANDBOX
        .tenants
        .tryPatch(
            tenant.name(),
            Manifests.merged(
                upgrade, "{spec: {controlPlane: {deployment: {extraArgs: {apiServer: []}}}}}"))
        .accepted();
  }

  @Test
  void aStoredFaultInThePodsStopsNoOtherEdit() {
    TestTenant tenant =
        storedEarlier(
            Manifests.tenant(
                "odd", "{controlPlane: {deployment: {tolerations: [{key: a, operator: Is}]}}}"));

    tenant.patch("{spec: {controlPlane: {deployment: {runtimeClassName: other}}}}");
    JsonNode worse =
        Manifests.yaml("{spec: {controlPlane: {deployment: {runtimeClassName: Not/Valid}}}}");
    assertThat(SANDBOX.tenants.tryPatch(tenant.name(), worse).refusal())
        .contains("runtimeClassName")
        .doesNotContain("tolerations", "regex");
  }

  @Test
  void aServingTenantIsNotReadyWithAMistypedPatchOrBetweenCrashes() {
    TestTenant tenant =
        storedEarlier(
            Manifests.merged(
                fault("mistyped-patch"),
                "{spec: {controlPlane: {service: {serviceType: ClusterIP}}, %s}}"
                    .formatted(TenantApiServer.networkProfile())));
    tenant.awaitSettled();
    try (TenantApiServer api = new TenantApiServer(tenant, STORE)) {
      tenant.finishRollout();
      awaitOutage(tenant, "InvalidPatch", "/conntrack/maxPerCore");
      api.http.get("/api/v1/namespaces/kube-system/configmaps/kubeadm-config").accepted();

      JsonNode unrelated = Manifests.yaml("{spec: {addons: {coreDNS: {}}}}");
      Http.Answer answer = SANDBOX.tenants.tryPatch(tenant.name(), unrelated);
      answer.accepted();
      assertThat(answer.warnings()).singleElement().asString().contains("maxPerCore");

      tenant.patch("{spec: {addons: {kubeProxy: {configurationJSONPatches: []}}}}");
      SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Ready");

      Resources pods = SANDBOX.in("/api/v1", "pods");
      String pod = addPod(tenant, pods);
      pods.patch(pod + "/status", restartedAt(Instant.now().plusSeconds(3600)));
      awaitOutage(tenant, "ContainerFailing", "of pod " + pod, "Error: no mask");

      // No event marks the end of its probation, a moment from now.
      pods.patch(pod + "/status", restartedAt(Instant.now().minusSeconds(42)));
      SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Ready");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          addons.kubeProxy | /conntrack/maxPerCore | 0 | true
          addons.kubeProxy | /conntrack/maxPerCore | '"0"' | false
          addons.kubeProxy | /conntrack/maxPerCore | 4294967296 | false
          addons.kubeProxy | /iptables/syncPeriod | 30 | false
          addons.kubeProxy | /iptables | {syncPeriod: -1.5µs, unknown: 1} | true
          addons.kubeProxy | /nodePortAddresses | primary | false
          kubernetes.kubelet | /evictionHard | {memory.available: 100Mi} | true
          kubernetes.kubelet | /kubeReserved | {cpu: 1} | false
          kubernetes.kubelet | /featureGates | {A: "true"} | false
          kubernetes.kubelet | /logging/flushFrequency | 5000000000 | true
          kubernetes.kubelet | /reservedMemory | [{numaNode: 0, limits: {memory: 1Gi}}] | true
          kubernetes.kubelet | /imageMinimumGCAge | 1d | false
          """)
  void aPatchIsAdmittedIfKubeadmCanReadIt(
      String section, String path, String value, boolean readable) {
    String edit =
        io.kamaji.model.Manifests.spec(
            section + ".configurationJSONPatches",
            "[{op: add, path: %s, value: %s}]".formatted(path, value));
    var tenant = io.kamaji.model.Manifests.tenant(edit);
    var proxy = tenant.spec().addons().kubeProxy();
    Path file =
        TestHost.file(
            """
            apiVersion: kubeadm.k8s.io/v1beta4
            kind: InitConfiguration
            localAPIEndpoint: {advertiseAddress: 192.0.2.1}
            nodeRegistration: {name: node, criSocket: "unix:///none"}
            ---
            apiVersion: kubeadm.k8s.io/v1beta4
            kind: ClusterConfiguration
            kubernetesVersion: v1.34.3
            ---
            """
                + Yaml.write(
                    proxy == null
                        ? KubeletConfig.document(tenant)
                        : KubeProxy.configuration(tenant, proxy)));

    CommandResult kubeadm =
        CommandResult.of(
            List.of(TestHost.tool("kubeadm"), "config", "images", "list", "--config=" + file), "");

    assertThat(kubeadm.status() == 0).as(kubeadm.toString()).isEqualTo(readable);
    assertThat(
            SANDBOX.tenants.tryCreate(Manifests.merged(Manifests.tenant("new"), edit)).isSuccess())
        .isEqualTo(readable);
  }

  @Tag("slow")
  @Test
  void rangesAreAdmittedIfTheControllerManagerServesANodeFromThem() {
    record Case(String pods, List<String> flags, String outcome) {}
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant("ranges", "{" + TenantApiServer.networkProfile() + "}"));
    tenant.awaitSettled();
    String served = "Set node PodCIDR";
    try (TenantApiServer api = new TenantApiServer(tenant, STORE)) {
      Resources nodes = new Resources(api.http, "/api/v1/nodes");
      for (Case trial :
          List.of(
              new Case("10.244.0.0/25", List.of(), "mask size of cluster CIDR"),
              new Case("10.244.0.0/25", List.of("--node-cidr-mask-size=26"), served),
              new Case("fd00::/47", List.of(), "node CIDR size is too big"),
              new Case("fd00::/48", List.of(), served),
              new Case("fd00::/48", List.of("--node-cidr-mask-size-ipv4=24"), "is not allowed"),
              new Case("10.96.0.0/16", List.of(), "no remaining CIDRs"),
              new Case("10.96.0.0/15", List.of(), served))) {
        nodes.create(Manifests.yaml("{metadata: {name: node}}"));
        try (Daemon manager = controllerManager(tenant, trial.pods(), trial.flags())) {
          eventually(() -> assertThat(manager.log()).contains(trial.outcome()));
        }
        nodes.delete("node");

        String spec =
            "{networkProfile: {podCidr: '%s'}, controlPlane: {deployment: {extraArgs: {controllerManager: %s}}}}"
                .formatted(trial.pods(), Json.write(trial.flags()));
        assertThat(SANDBOX.tenants.tryCreate(Manifests.tenant("new", spec)).isSuccess())
            .as(trial.toString())
            .isEqualTo(trial.outcome().equals(served));
      }
    }
  }

  private static Daemon controllerManager(TestTenant tenant, String pods, List<String> flags) {
    var ca = Certificates.in(tenant.secret("ca"), "ca");
    HostPort server =
        new HostPort(TestHost.LOOPBACK, tenant.get().at("/spec/networkProfile/port").asInt());
    List<String> command =
        new ArrayList<>(
            List.of(
                TestHost.tool("kube-controller-manager"),
                "--kubeconfig="
                    + ApiServer.kubeconfig(
                        server, ca, Certificates.client(ca, "admin", "system:masters")),
                "--controllers=nodeipam",
                "--leader-elect=false",
                "--secure-port=0",
                "--flex-volume-plugin-dir=" + TestHost.folder(),
                "--allocate-node-cidrs=true",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--cluster-cidr=" + pods));
    command.addAll(flags);
    return new Daemon("tenant-controller-manager", command, Map.of());
  }

  private static ObjectNode fault(String name) {
    return (ObjectNode)
        Manifests.yaml(TestHost.read(Path.of("src/test/resources/faults", name + ".yaml")));
  }

  /** As if an earlier release had admitted it. */
  private static TestTenant storedEarlier(JsonNode manifest) {
    Webhooks.remove(SANDBOX.tenants);
    TestTenant tenant = SANDBOX.create(manifest);
    Webhooks.register(SANDBOX.operator(), SANDBOX.tenants);
    return tenant;
  }

  private static void awaitOutage(TestTenant tenant, String reason, String... words) {
    tenant.awaitWaiting(reason);
    String namespace = "--namespace=" + SANDBOX.namespace;
    assertThat(ApiServer.kubectl("", "get", "tcp", tenant.name(), namespace).text())
        .contains(" NotReady ");
    Path kubeconfig =
        ApiServer.kubeconfig(SANDBOX.server.address(), ApiServer.CA, ApiServer.OPERATOR);
    List<String> status = List.of("status", tenant.name(), namespace, "--kubeconfig=" + kubeconfig);
    assertThat(
            CommandResult.of(
                    Stream.concat(OperatorProcess.executable().stream(), status.stream()).toList(),
                    "")
                .text())
        .contains("Blocked by " + reason)
        .contains(words);
  }

  private static String addPod(TestTenant tenant, Resources pods) {
    SANDBOX.in("/api/v1", "serviceaccounts").create(Manifests.yaml("{metadata: {name: default}}"));
    return Manifests.nameOf(
        pods.create(
            Manifests.merged(
                SANDBOX.deployments.get(tenant.name()).at("/spec/template"),
                "{metadata: {name: " + tenant.name() + "-pod}}")));
  }

  private static String restartedAt(Instant time) {
    return """
    status:
      phase: Running
      containerStatuses:
        - name: kube-controller-manager
          image: any
          imageID: any
          ready: true
          restartCount: 1
          state: {running: {startedAt: "%1$s"}}
          lastState:
            terminated: {exitCode: 1, message: "Usage:\\nError: no mask\\n", startedAt: "%1$s", finishedAt: "%1$s"}
    """
        .formatted(time.truncatedTo(ChronoUnit.SECONDS));
  }
}
