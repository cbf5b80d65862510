package io.kamaji.model.guest;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.HTTPGetActionBuilder;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeploymentBuilder;
import io.kamaji.api.tenant.Addons;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.AdoptedField;
import io.kamaji.model.tenant.IpFamily;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.SetOnce;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.PodVolumes;
import io.kamaji.value.GuestPlan.Item;
import io.kamaji.value.PreservedField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The CoreDNS add-on, with kubeadm's names. */
public final class CoreDns {
  public static final String ADDRESS_MISMATCH = "DnsAddressMismatch";

  private static final String NAME = "coredns";
  private static final String ROLE = "system:coredns";
  private static final Map<String, String> SELECTOR = Map.of("k8s-app", "kube-dns");

  /** The image that kubeadm pairs with each minor version, from the one where it changes. */
  private static final NavigableMap<Integer, String> TAGS =
      new TreeMap<>(
          Map.of(
              0, "v1.10.1", 29, "v1.11.1", 31, "v1.11.3", 33, "v1.12.0", 34, "v1.12.1", 35,
              "v1.13.1", 36, "v1.14.2", 37, "v1.14.6", 38, "v1.15.0"));

  private CoreDns() {}

  static List<Item> objects(Tenant tenant, Addons.CoreDns addon) {
    return List.of(
        Item.of(
            NAME,
            Rbac.clusterRole(
                ROLE,
                Rbac.rule(
                    "", List.of("endpoints", "services", "pods", "namespaces"), "list", "watch"),
                Rbac.rule("discovery.k8s.io", List.of("endpointslices"), "list", "watch"))),
        Item.of(NAME, Rbac.clusterBinding(ROLE, ROLE, Rbac.serviceAccount(NAME))),
        Item.of(NAME, GuestObjects.serviceAccount(NAME)),
        new Item(
            NAME,
            GuestObjects.configMap(
                GuestObjects.inKubeSystem(NAME), Map.of("Corefile", Corefile.of(tenant, addon))),
            Text.given(addon.additionalDirectives())
                    .or(() -> Text.given(addon.additionalServers()))
                    .isPresent()
                ? List.of()
                : GuestObjects.adopted(tenant, AdoptedField.DATA, List.of())),
        new Item(
            NAME,
            deployment(image(tenant, addon), requireNonNullElse(addon.replicas(), 2)),
            preservedFields(tenant, addon)),
        Item.of(
            NAME,
            service(tenant),
            SetOnce.of("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")));
  }

  private static List<PreservedField> preservedFields(Tenant tenant, Addons.CoreDns addon) {
    List<PreservedField> preserved = new ArrayList<>();
    if (addon.replicas() == null) {
      preserved.add(SetOnce.of("replicas"));
    }
    boolean tagged = Text.given(addon.imageTag()).isPresent();
    // Kamaji runs its newest CoreDNS whatever the tenant's version.
    if (!tagged && tenant.adoption().time().isPresent()) {
      preserved.add(new NewerImage());
    }
    // Kamaji also ignores a tag that is given without a repository.
    boolean chosen = tagged && Text.given(addon.imageRepository()).isPresent();
    preserved.addAll(
        GuestObjects.adopted(
            tenant, AdoptedField.TEMPLATE, chosen ? List.of(image(tenant, addon)) : List.of()));
    return preserved;
  }

  /** A message if the live DNS Service, whose address cannot change, disagrees with the spec. */
  public static Optional<String> addressMismatch(Tenant tenant, List<String> liveAddresses) {
    List<String> wanted = tenant.networks().dnsAddresses();
    for (String address : liveAddresses) {
      if (wanted.stream().map(Addresses::ip).noneMatch(Addresses.ip(address)::equals)) {
        return Optional.of(
            "Service kube-system/kube-dns has address %s, but joining kubelets are told %s. Correct spec.networkProfile.dnsServiceIPs, or delete that Service so that it is made again."
                .formatted(address, wanted));
      }
    }
    return Optional.empty();
  }

  /** Whether TenantConfigured shows every object as written. A DNS mismatch does not stop that. */
  public static boolean isApplied(Verdict configured) {
    return configured.holds() || configured.reason().equals(ADDRESS_MISMATCH);
  }

  private static String image(Tenant tenant, Addons.CoreDns addon) {
    return Text.given(addon.imageRepository()).orElse("registry.k8s.io/coredns")
        + "/coredns:"
        + Text.given(addon.imageTag()).orElse(TAGS.floorEntry(tenant.version().minor()).getValue());
  }

  private static Service service(Tenant tenant) {
    Map<String, String> byFamily = new LinkedHashMap<>();
    for (String address : tenant.networks().dnsAddresses()) {
      byFamily.putIfAbsent(IpFamily.of(address).name(), address);
    }
    List<String> addresses = List.copyOf(byFamily.values());
    return new ServiceBuilder()
        .withMetadata(
            GuestObjects.inKubeSystem("kube-dns")
                .addToLabels(SELECTOR)
                .addToLabels("kubernetes.io/cluster-service", "true")
                .addToLabels("kubernetes.io/name", "CoreDNS")
                .addToAnnotations("prometheus.io/port", "9153")
                .addToAnnotations("prometheus.io/scrape", "true")
                .build())
        .withNewSpec()
        .withSelector(SELECTOR)
        .withClusterIP(addresses.get(0))
        .withClusterIPs(addresses)
        .withIpFamilies(List.copyOf(byFamily.keySet()))
        .withIpFamilyPolicy(addresses.size() > 1 ? "PreferDualStack" : "SingleStack")
        .withPorts(ports().stream().map(CoreDns::servicePort).toList())
        .endSpec()
        .build();
  }

  private static ServicePort servicePort(ContainerPort port) {
    return new ServicePortBuilder()
        .withName(port.getName())
        .withProtocol(port.getProtocol())
        .withPort(port.getContainerPort())
        .withNewTargetPort(port.getContainerPort())
        .build();
  }

  private static Deployment deployment(String image, int replicas) {
    PodSpec pod =
        new PodSpecBuilder()
            .withContainers(container(image))
            .withServiceAccountName(NAME)
            .withPriorityClassName("system-cluster-critical")
            .withDnsPolicy("Default")
            .addToNodeSelector("kubernetes.io/os", "linux")
            .withAffinity(apartFromEachOther())
            .withTolerations(
                new TolerationBuilder()
                    .withKey("CriticalAddonsOnly")
                    .withOperator("Exists")
                    .build(),
                new TolerationBuilder()
                    .withKey("node-role.kubernetes.io/control-plane")
                    .withEffect("NoSchedule")
                    .build())
            .withVolumes(
                PodVolumes.ofConfigMap(
                    "config-volume", NAME, new KeyToPath("Corefile", null, "Corefile")))
            .build();
    return new DeploymentBuilder()
        .withMetadata(GuestObjects.inKubeSystem(NAME).withLabels(SELECTOR).build())
        .withNewSpec()
        .withReplicas(replicas)
        .withSelector(Selectors.matching(SELECTOR))
        // An old pod stays until a new one is ready: kube-proxy may be restarting too, and would go
        // on routing to a stopped pod.
        .withStrategy(
            new DeploymentStrategy(
                new RollingUpdateDeploymentBuilder().withNewMaxUnavailable(0).build(),
                "RollingUpdate"))
        .withTemplate(
            new PodTemplateSpec(new ObjectMetaBuilder().withLabels(SELECTOR).build(), pod))
        .endSpec()
        .build();
  }

  private static Affinity apartFromEachOther() {
    PodAffinityTerm term =
        new PodAffinityTermBuilder()
            .withTopologyKey("kubernetes.io/hostname")
            .withLabelSelector(Selectors.having("k8s-app", "In", "kube-dns"))
            .build();
    return new AffinityBuilder()
        .withPodAntiAffinity(
            new PodAntiAffinity(List.of(new WeightedPodAffinityTerm(term, 100)), List.of()))
        .build();
  }

  private static Container container(String image) {
    return new ContainerBuilder()
        .withName(NAME)
        .withImage(image)
        .withArgs("-conf", "/etc/coredns/Corefile")
        .withPorts(ports())
        .withVolumeMounts(PodVolumes.mount("config-volume", "/etc/coredns"))
        .withResources(
            new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity("100m"))
                .addToRequests("memory", new Quantity("70Mi"))
                .addToLimits("memory", new Quantity("170Mi"))
                .build())
        .withLivenessProbe(
            probe("/health", 8080)
                .withInitialDelaySeconds(60)
                .withTimeoutSeconds(5)
                .withFailureThreshold(5)
                .build())
        .withReadinessProbe(probe("/ready", 8181).build())
        .withSecurityContext(
            new SecurityContextBuilder()
                .withReadOnlyRootFilesystem(true)
                .withAllowPrivilegeEscalation(false)
                .withCapabilities(
                    new CapabilitiesBuilder().withDrop("ALL").withAdd("NET_BIND_SERVICE").build())
                .build())
        .build();
  }

  private static ProbeBuilder probe(String path, int port) {
    return new ProbeBuilder()
        .withHttpGet(new HTTPGetActionBuilder().withPath(path).withNewPort(port).build());
  }

  private static List<ContainerPort> ports() {
    return List.of(
        port("dns", 53, "UDP"), port("dns-tcp", 53, "TCP"), port("metrics", 9153, "TCP"));
  }

  private static ContainerPort port(String name, int number, String protocol) {
    return new ContainerPort(number, null, null, name, protocol);
  }
}
