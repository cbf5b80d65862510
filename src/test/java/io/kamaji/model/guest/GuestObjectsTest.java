package io.kamaji.model.guest;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static io.kamaji.model.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.value.GuestPlan;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuestObjectsTest {
  private static final String BOTH_ADDONS = spec("addons", "{coreDNS: {}, kubeProxy: {}}");

  private static GuestPlan plan(String... edits) {
    return Manifests.plan(tenant(edits));
  }

  static JsonNode object(GuestPlan plan, String kind, String name) {
    return plan.present().stream()
        .map(GuestPlan.Item::object)
        .filter(
            object -> object.getKind().equals(kind) && object.getMetadata().getName().equals(name))
        .findFirst()
        .map(Json::tree)
        .orElseThrow();
  }

  private static JsonNode document(GuestPlan plan, String configMap, String key) {
    return yaml(object(plan, "ConfigMap", configMap).path("data").path(key).asText());
  }

  @ParameterizedTest
  @CsvSource({
    "28,v1beta3,v1.10.1",
    "29,v1beta3,v1.11.1",
    "30,v1beta3,v1.11.1",
    "31,v1beta4,v1.11.3",
    "32,v1beta4,v1.11.3",
    "33,v1beta4,v1.12.0",
    "34,v1beta4,v1.12.1",
    "35,v1beta4,v1.13.1",
    "36,v1beta4,v1.14.2"
  })
  void eachVersionGetsWhatItsOwnKubeadmReads(int minor, String api, String coreDns) {
    GuestPlan plan =
        plan(
            BOTH_ADDONS,
            spec("addons.konnectivity", "{}"),
            spec("kubernetes.version", "1." + minor + ".2"));
    JsonNode cluster = document(plan, "kubeadm-config", "ClusterConfiguration");

    assertThat(cluster.path("apiVersion").asText()).isEqualTo("kubeadm.k8s.io/" + api);
    assertThat(cluster.has("encryptionAlgorithm")).isEqualTo(api.equals("v1beta4"));
    assertThat(cluster.path("kubernetesVersion").asText()).isEqualTo("v1." + minor + ".2");
    assertThat(object(plan, "Deployment", "coredns").findValuesAsText("image"))
        .containsExactly("registry.k8s.io/coredns/coredns:" + coreDns);
    assertThat(object(plan, "DaemonSet", "kube-proxy").findValuesAsText("image"))
        .containsExactly("registry.k8s.io/kube-proxy:v1." + minor + ".2");
    assertThat(object(plan, "DaemonSet", "konnectivity-agent").findValuesAsText("image"))
        .containsExactly("registry.k8s.io/kas-network-proxy/proxy-agent:v0." + minor + ".0");
    assertThat(document(plan, "kubelet-config", "kubelet").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "apiVersion",
            "kind",
            "authentication",
            "authorization",
            "clusterDNS",
            "clusterDomain",
            "rotateCertificates",
            "staticPodPath");
    assertThat(
            ControlPlaneDeployment.of(
                    tenant(spec("kubernetes.version", "1." + minor + ".2")), Manifests.BLANK_INPUTS)
                .getSpec()
                .getTemplate()
                .getSpec()
                .getContainers())
        .extracting(Container::getImage)
        .allMatch(image -> image.endsWith(":v1." + minor + ".2"));
  }

  @Test
  void kubeProxyKnowsThePodRangesAndTakesPatches() {
    JsonNode config =
        document(
            plan(
                spec(
                    "addons.kubeProxy.configurationJSONPatches",
                    "[{op: replace, path: /conntrack/maxPerCore, value: 0}]")),
            "kube-proxy",
            "config.conf");

    assertThat(config.path("clusterCIDR").asText()).isEqualTo("10.244.0.0/16");
    assertThat(config.path("conntrack")).isEqualTo(yaml("{maxPerCore: 0}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{op: replace, path: /maxPods, value: 50}] | /maxPods | 50
          [{op: add, path: /logging/options/json/infoBufferSize, value: "0"}] | /logging | {options: {json: {infoBufferSize: "0"}}}
          [{op: add, path: /tlsCipherSuites/-, value: a}] | /tlsCipherSuites | [a]
          [{op: add, path: /clusterDNS/-, value: 192.0.2.53}] | /clusterDNS | [10.96.0.10, 192.0.2.53]
          [{op: replace, path: /clusterDNS/0, value: 192.0.2.53}] | /clusterDNS | [192.0.2.53]
          [{op: remove, path: /crashLoopBackOff/x}, {op: remove, path: /authentication/x509}] | /authentication | {anonymous: {enabled: false}, webhook: {enabled: true}}
          [{op: copy, from: /clusterDomain, path: /a~1b}] | /a~1b | cluster.local
          """)
  void patchesWrittenForKamajiFindTheirPaths(String patches, String pointer, String expected) {
    assertThat(
            document(
                    plan(spec("kubernetes.kubelet.configurationJSONPatches", patches)),
                    "kubelet-config",
                    "kubelet")
                .at(pointer))
        .isEqualTo(yaml(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: add, path: /kind/x/y, value: 1}",
        "{op: add, path: /a}",
        "{op: move, path: /a}",
        "{op: copy, from: /none, path: /a}",
        "{op: add, path: /clusterDNS/9, value: a}",
        "{op: add, path: /clusterDNS/x/y, value: a}"
      })
  void aPatchThatCannotApplyIsNamed(String patch) {
    assertThatThrownBy(
            () -> plan(spec("kubernetes.kubelet.configurationJSONPatches", "[" + patch + "]")))
        .isInstanceOf(InvalidField.class)
        .hasMessageContaining("configurationJSONPatches[0]");
  }

  @Test
  void patchesCannotGrowADocumentWithoutBound() {
    String doublings =
        IntStream.range(0, 40)
            .mapToObj(
                step -> "{op: copy, from: /authentication, path: /authentication/x" + step + "}")
            .toList()
            .toString();

    assertThatThrownBy(() -> plan(spec("kubernetes.kubelet.configurationJSONPatches", doublings)))
        .hasMessageContaining("grows beyond");
  }

  @Test
  void dnsHasTheAddressThatKubeletsAreTold() {
    String custom =
        spec("networkProfile", "{dnsServiceIPs: [10.96.0.53], clusterDomain: team.example}");
    GuestPlan plan = plan(BOTH_ADDONS, custom);

    assertThat(object(plan, "Service", "kube-dns").at("/spec/clusterIP").asText())
        .isEqualTo("10.96.0.53");
    assertThat(document(plan, "kubelet-config", "kubelet").path("clusterDNS"))
        .isEqualTo(yaml("[10.96.0.53]"));
    assertThat(object(plan, "ConfigMap", "coredns").at("/data/Corefile").asText())
        .contains("kubernetes team.example ");
    List<String> live = List.of("10.96.0.53");
    assertThat(CoreDns.addressMismatch(tenant(custom), live)).isEmpty();
    assertThat(CoreDns.addressMismatch(tenant(), live).orElseThrow())
        .contains("10.96.0.53", "10.96.0.10");
  }

  @Test
  void anAddonThatIsOffIsRemovedWhole() {
    GuestPlan on =
        plan(
            BOTH_ADDONS,
            spec("addons.konnectivity", "{}"),
            spec("sleep", "{}"),
            spec("metrics.enabled", "true"),
            spec("writePermissions.blockUpdate", "true"));
    GuestPlan off = plan();

    assertThat(names(on.absent())).containsExactly("Deployment konnectivity-agent");
    assertThat(names(off.present())).hasSize(16).doesNotContainAnyElementsOf(names(off.absent()));
    assertThat(Stream.concat(names(off.present()).stream(), names(off.absent()).stream()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(names(on.present()).stream(), names(on.absent()).stream()).toList());
    assertThat(on.present())
        .allSatisfy(
            item ->
                assertThat(item.object().getMetadata().getLabels())
                    .containsEntry(Labels.PROJECT, "kamaji"));
  }

  @Test
  void theUsersCorefileContentStandsInItsOwnPlace() {
    String corefile =
        object(
                plan(
                    spec(
                        "addons.coreDNS",
                        """
                        {additionalDirectives: "forward . 192.0.2.53 # {\\r\\nlog %s", additionalServers: "a.example {\\n whoami\\n}"}
                        """)),
                "ConfigMap",
                "coredns")
            .at("/data/Corefile")
            .asText();

    assertThat(corefile)
        .startsWith(".:53 {\n    forward . 192.0.2.53 # {\n    log %s\n    errors\n")
        .endsWith("loadbalance\n}\na.example {\n whoami\n}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {blockUpdate: true} | [[UPDATE]]
          {blockCreation: true} | [[CREATE], [CREATE]]
          {blockUpdate: true, blockDeletion: true} | [[DELETE], [UPDATE, DELETE]]
          """)
  void onlyTheChosenWritesAreBlockedAndNeverALeasesRenewal(String permissions, String operations) {
    JsonNode hooks =
        object(
            plan(spec("writePermissions", permissions)),
            "ValidatingWebhookConfiguration",
            "kamaji-write-permissions");

    assertThat(Json.tree(hooks.findValues("operations"))).isEqualTo(yaml(operations));
    assertThat(hooks.findValuesAsText("url"))
        .containsOnly("https://webhook.system.svc:443/write-permission");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {ingress: {hostname: "API.example:443"}} | api.example:443 | 192.0.2.1
          {gateway: {hostname: api.example}} | api.example:6443 | api.example
          """)
  void aHostnameReachesEverythingThatWorkersRead(
      String exposure, String endpoint, String tunnelHost) {
    GuestPlan plan =
        plan(BOTH_ADDONS, spec("addons.konnectivity", "{}"), spec("controlPlane", exposure));

    assertThat(
            document(plan, "kubeadm-config", "ClusterConfiguration")
                .path("controlPlaneEndpoint")
                .asText())
        .isEqualTo(endpoint);
    assertThat(
            List.of(
                document(plan, "cluster-info", "kubeconfig"),
                document(plan, "kube-proxy", "kubeconfig.conf")))
        .allSatisfy(
            kubeconfig ->
                assertThat(kubeconfig.findValuesAsText("server"))
                    .containsExactly("https://" + endpoint));
    assertThat(object(plan, "DaemonSet", "konnectivity-agent").toString())
        .contains("--proxy-server-host=" + tunnelHost)
        .doesNotContain("-v=");
  }

  private static List<String> names(List<GuestPlan.Item> items) {
    return items.stream()
        .map(item -> item.object().getKind() + " " + item.object().getMetadata().getName())
        .toList();
  }
}
