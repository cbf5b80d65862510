package io.kamaji.model.tunnel;

import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.kamaji.api.Labels;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;

/**
 * The proxy on each node to which the Service {@code kubernetes} leads. It holds no key and no
 * token, and needs nothing of the cluster: no network plugin, no DNS and no kube-proxy.
 */
public final class TunnelAgent {
  private static final String NAME = "kamaji-tunnel";
  private static final Map<String, String> SELECTOR = Map.of("k8s-app", NAME);
  private static final int CONNECTIONS = 4000;
  private static final long USER = 65532;

  /**
   * The outer TLS only names the tenant, so its certificate is not checked: each pod checks the API
   * server's own. An address that has once been found is kept while DNS fails, or if it came from
   * the node's hosts file.
   */
  private static final String SECTIONS =
      """
      resolvers node
        parse-resolv-conf
        accepted_payload_size 8192
        timeout resolve 10s
        hold nx 20d
        hold other 20d
        hold refused 20d
        hold timeout 20d
      listen kubernetes
        bind %s:%d
        retries 3
        option redispatch 1
        default-server ssl verify none sni str(%s) resolvers node resolve-prefer %s init-addr libc,none
        server-template entry 3 %s
      """;

  private TunnelAgent() {}

  public static GuestPlan plan(Tenant tenant) {
    DaemonSetBuilder daemons =
        new DaemonSetBuilder()
            .withNewMetadata()
            .withNamespace("kube-system")
            .withName(NAME)
            .addToLabels(SELECTOR)
            .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
            .endMetadata();
    if (!tenant.hasSharedAddress()) {
      return new GuestPlan(List.of(), List.of(GuestPlan.Item.of(NAME, daemons.build())));
    }
    DaemonSet agents =
        daemons
            .withNewSpec()
            .withSelector(Selectors.matching(SELECTOR))
            // Two HAProxies can listen on one port, so the new pod starts before the old one stops.
            .withNewUpdateStrategy()
            .withType("RollingUpdate")
            .withNewRollingUpdate()
            .withNewMaxSurge("10%")
            .withNewMaxUnavailable(0)
            .endRollingUpdate()
            .endUpdateStrategy()
            .withTemplate(pod(new SharedAddress(tenant)))
            .endSpec()
            .build();
    return new GuestPlan(
        List.of(new GuestPlan.Item(NAME, agents, List.of(), /* countsPods= */ true)), List.of());
  }

  private static PodTemplateSpec pod(SharedAddress shared) {
    HostPort agent = shared.agent();
    String sections =
        SECTIONS.formatted(
            agent.host(),
            agent.port(),
            shared.tunnelHost(),
            Addresses.isIpv6(agent.host()) ? "ipv6" : "ipv4",
            shared.entry());
    return new PodTemplateSpecBuilder()
        .withNewMetadata()
        .withLabels(SELECTOR)
        .addToAnnotations(HaProxy.ANNOTATION, HaProxy.configuration(CONNECTIONS, sections))
        .endMetadata()
        .withNewSpec()
        .withInitContainers(takingAddress(shared))
        .withContainers(proxy(shared))
        .withVolumes(HaProxy.volume())
        .withHostNetwork(true)
        .withDnsPolicy("Default")
        .withAutomountServiceAccountToken(false)
        .withEnableServiceLinks(false)
        .withPriorityClassName("system-node-critical")
        .addToNodeSelector("kubernetes.io/os", "linux")
        .withTolerations(new TolerationBuilder().withOperator("Exists").build())
        .endSpec()
        .build();
  }

  /**
   * The address has the default scope, because Cilium's masquerading overlooks the scope "host".
   */
  private static Container takingAddress(SharedAddress shared) {
    String host = shared.agent().host();
    String prefix = host + (Addresses.isIpv6(host) ? "/128" : "/32");
    return new ContainerBuilder()
        .withName("address")
        .withImage(shared.agentImage())
        .withCommand("ip", "address", "replace", prefix, "dev", "lo")
        .withSecurityContext(confined(0, "NET_ADMIN"))
        .build();
  }

  /** It is ready once a request has gone the whole way to an API server, as a pod's would. */
  private static Container proxy(SharedAddress shared) {
    return HaProxy.container(shared.agentImage())
        .withSecurityContext(confined(USER))
        .withNewReadinessProbe()
        .withNewHttpGet()
        .withScheme("HTTPS")
        .withHost(shared.agent().host())
        .withNewPort(shared.agent().port())
        .withPath("/livez")
        .endHttpGet()
        .withPeriodSeconds(10)
        .withTimeoutSeconds(5)
        .endReadinessProbe()
        .build();
  }

  private static SecurityContext confined(long user, String... capabilities) {
    return new SecurityContextBuilder()
        .withRunAsUser(user)
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withCapabilities(new CapabilitiesBuilder().withDrop("ALL").withAdd(capabilities).build())
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .build();
  }
}
