package io.kamaji.model.exposure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.kamaji.api.gateway.ParentReference;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.config.SharedGateway;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.network.TenantNetworkPolicy;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tunnel.TunnelAgent;
import io.kamaji.model.tunnel.TunnelServer;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.validation.Defaults;
import io.kamaji.model.validation.SharedAddressRules;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.ReadyPods;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedAddressTest {
  private static final String SHARED =
      "spec: {controlPlane: {sharedAddress: {}}, addons: {konnectivity: {}, kubeProxy: {}}}";
  private static final String AWAITING =
      "metadata: {annotations: {kamaji.clastix.io/awaiting-agents: 'true'}}";
  private static final String HOST = "alpha.team.k8s.example";
  private static final SharedAddressDefaults DEFAULTS =
      new SharedAddressDefaults(
          "haproxy:own",
          Optional.of(
              new SharedGateway(
                  "k8s.example",
                  "edge",
                  "front",
                  Optional.of("tls"),
                  443,
                  Map.of("dns", "public"),
                  Map.of("ttl", "60"))));

  @Test
  void threeNamesAtOneListenerLeadToThreePorts() {
    Tenant tenant = tenant(SHARED);

    List<TlsRoute> routes =
        Stream.of(Routes.api(tenant), Routes.sharedKonnectivity(tenant), Routes.tunnel(tenant))
            .map(Optional::orElseThrow)
            .toList();

    assertThat(routes)
        .map(
            route ->
                route.getSpec().hostnames()
                    + " "
                    + Json.tree(route).at("/spec/rules/0/backendRefs/0/port"))
        .containsExactly(
            "[" + HOST + "] 6443",
            "[konnectivity." + HOST + "] 8132",
            "[tunnel." + HOST + "] 8135");
    assertThat(routes)
        .allSatisfy(
            route -> {
              assertThat(route.getSpec().parentRefs())
                  .extracting(ParentReference::sectionName)
                  .containsExactly("tls");
              assertThat(route.getMetadata().getLabels()).containsEntry("dns", "public");
              assertThat(route.getMetadata().getAnnotations()).containsEntry("ttl", "60");
            });
    assertThat(Manifests.endpoint(tenant).certificateNames(tenant))
        .contains(HOST, "konnectivity." + HOST)
        .doesNotContain("tunnel." + HOST);
  }

  @Test
  void theAgentNeedsNothingOfTheClusterAndHoldsNoSecret() {
    PodSpec pod =
        ((DaemonSet) TunnelAgent.plan(tenant(SHARED)).present().get(0).object())
            .getSpec()
            .getTemplate()
            .getSpec();

    assertThat(pod.getHostNetwork()).isTrue();
    assertThat(pod.getDnsPolicy()).isEqualTo("Default");
    assertThat(pod.getAutomountServiceAccountToken()).isFalse();
    assertThat(Json.write(pod.getVolumes()))
        .contains("downwardAPI")
        .doesNotContain("secret", "configMap");
  }

  @Test
  void theServersEndHasNoKeyOfTheApiServerAndItsPortIsOpen() {
    Tenant tenant = tenant(SHARED);

    assertThat(Json.write(new TunnelServer(tenant).volume()))
        .contains("tunnel.key")
        .doesNotContain("apiserver.key", "ca.key");
    assertThat(Json.write(TenantNetworkPolicy.of(tenant, Optional.empty()).orElseThrow()))
        .contains("8135");
  }

  @Test
  void addonsChangeOnlyOnceTheAgentsHaveShownTheWay() {
    assertThat(addons(tenant(SHARED, AWAITING))).doesNotContain(HOST);
    assertThat(addons(tenant(SHARED)))
        .contains(
            "https://" + HOST + ":443",
            "--proxy-server-host=konnectivity." + HOST,
            "--proxy-server-port=443",
            "--keepalive-time");
  }

  @Test
  void konnectivityKeepsItsOwnListenerUntilThen() {
    String own =
        "spec: {controlPlane: {gateway: {hostname: a.example, parentRefs: [{name: own}]}}}";

    assertThat(Routes.konnectivity(tenant(SHARED, own, AWAITING))).isPresent();
    assertThat(addons(tenant(SHARED, own, AWAITING)))
        .contains("--proxy-server-host=a.example", "--proxy-server-port=8132");
    assertThat(Routes.konnectivity(tenant(SHARED, own))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {sharedAddress: {}}                    | {sharedAddress: null}                                  | true
          {sharedAddress: {}}                    | {sharedAddress: {agentPort: 7443}}                     | true
          {sharedAddress: {}}                    | {sharedAddress: {agentImage: other}}                   | false
          {service: {serviceType: LoadBalancer}} | {sharedAddress: {}}                                    | false
          {service: {serviceType: LoadBalancer}} | {sharedAddress: {}, service: {serviceType: ClusterIP}} | true
          {ingress: {hostname: a.example}}       | {sharedAddress: {}, ingress: null}                     | true
          {ingress: {hostname: a.example}}       | {ingress: null}                                        | false
          """)
  void anEditThatCutsOffTheNodesNeedsConsent(String before, String edit, boolean refused) {
    String nodes = "metadata: {annotations: {kamaji.clastix.io/oldest-kubelet: v1.34}}";
    String consent = "metadata: {annotations: {kamaji.clastix.io/accept-cut-off: '1'}}";
    String first = "spec: {controlPlane: " + before + "}";
    String second = "spec: {controlPlane: " + edit + "}";
    TenantControlPlane old = Manifests.resource(nodes, first);

    assertThat(
            catchThrowable(() -> ChangeRules.checkUpdate(old, tenant(first, second), List.of()))
                != null)
        .isEqualTo(refused);
    ChangeRules.checkUpdate(old, tenant(consent, first, second), List.of());
    ChangeRules.checkUpdate(Manifests.resource(first), tenant(first, second), List.of());
  }

  @Test
  void anotherDomainDoesNotCutOffTheWorkers() {
    String known = "metadata: {annotations: {kamaji.clastix.io/shared-address: '%s:443'}}";

    assertThat(new SharedAddress(tenant(SHARED, known.formatted(HOST))).objectionToMove())
        .isEmpty();
    assertThat(
            new SharedAddress(tenant(SHARED, known.formatted("alpha.team.old.example")))
                .objectionToMove()
                .map(Verdict::reason))
        .contains("SharedAddressChanged");
  }

  @ParameterizedTest
  @CsvSource({
    "a.other.k8s.example, '', false",
    "tunnel.a.other.k8s.example, '', false",
    "team.k8s.example.other.k8s.example, '', false",
    "a.xteam.k8s.example, '', false",
    "other.k8s.example, '', false",
    "team.k8s.example, 'sharedAddress: {}', true",
    "a.team.k8s.example, 'sharedAddress: {}', true",
    "a.other.example, 'sharedAddress: {}', true"
  })
  void aChosenHostStaysOutOfOtherNamespacesNames(String host, String more, boolean allowed) {
    Tenant tenant =
        tenant("spec: {controlPlane: {ingress: {hostname: %s}, %s}}".formatted(host, more));

    assertThat(
            catchThrowable(() -> SharedAddressRules.refuseOthersHosts(Optional.empty(), tenant))
                == null)
        .isEqualTo(allowed);
    SharedAddressRules.refuseOthersHosts(Optional.of(tenant.spec()), tenant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {sharedAddress: {agentAddress: 127.0.0.1}}                                   | agentAddress: must be an IP address
          {sharedAddress: {agentAddress: "10.0.0.1\\n  bind :80"}}                      | agentAddress: must be an IP address
          {sharedAddress: {agentAddress: "fd00::1"}}                                   | is not of the IP family
          {sharedAddress: {agentAddress: 10.244.0.9}}                                  | must lie outside 10.244.0.0/16
          {deployment: {extraArgs: {apiServer: [--endpoint-reconciler-type=lease]}}}   | the operator must write
          """)
  void whatCannotWorkIsRefused(String controlPlane, String message) {
    assertThatThrownBy(() -> tenant(SHARED, "spec: {controlPlane: " + controlPlane + "}"))
        .hasMessageContaining(message);
  }

  @Test
  void itNeedsAHostFromSomewhere() {
    assertThatThrownBy(() -> SharedAddressRules.requireHost(Manifests.tenant(SHARED)))
        .hasMessageContaining("sharedAddress.domain");
  }

  @ParameterizedTest
  @CsvSource({
    "true, '', 1, 1, RouteNotAccepted",
    "false, alpha.team.k8s.example, 0, 1, NameNotResolved",
    "false, alpha.team.k8s.example, 1, 1, Reachable",
    "false, konnectivity.alpha.team.k8s.example, 1, 1, NameNotResolved",
    "false, '', 1, 2, AgentsNotReady",
    "false, '', 0, 0, Reachable"
  })
  void statusNamesThePartThatIsMissing(
      boolean refused, String unresolved, int ready, int nodes, String reason) {
    var report =
        new SharedAddressReport(
            new SharedAddress(tenant(SHARED)),
            Optional.of(Verdict.no("RouteNotAccepted", "")).filter(unused -> refused),
            Text.given(unresolved).stream().toList(),
            new ReadyPods(ready, nodes));

    assertThat(report.verdict().reason()).isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                  | true  | 4
          {}                                                  | false | 0
          {controlPlane: null}                                | true  | 4
          {controlPlane: {sharedAddress: {agentPort: 7000}}}  | false | 2
          {controlPlane: {service: {serviceType: ClusterIP}}} | true  | 0
          """)
  void onlyATenantThatNamesNoServiceTypeIsGivenIt(String spec, boolean byDefault, int additions) {
    assertThat(Defaults.exposure(Manifests.yaml("spec: " + spec), byDefault)).hasSize(additions);
  }

  private static String addons(Tenant tenant) {
    return Json.write(
        Manifests.plan(tenant).present().stream()
            .map(GuestPlan.Item::object)
            .filter(
                object ->
                    List.of("kube-proxy", "konnectivity-agent")
                        .contains(object.getMetadata().getName()))
            .toList());
  }

  private static Tenant tenant(String... edits) {
    return SpecRules.validate(Manifests.resource(edits), DEFAULTS);
  }
}
