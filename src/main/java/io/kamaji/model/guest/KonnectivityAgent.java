package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.kamaji.api.tenant.Addons;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.tenant.AdoptedField;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.KonnectivityImage;
import io.kamaji.model.workload.KonnectivityServer;
import io.kamaji.model.workload.PodVolumes;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.Item;
import io.kamaji.value.HostPort;
import io.kamaji.value.PreservedField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The workers' end of the tunnel, and the server's right to check the agents' tokens. */
final class KonnectivityAgent {
  private static final String NAME = KonnectivityServer.AGENT;
  private static final String TOKEN = "konnectivity-agent-token";
  private static final String TOKEN_FOLDER = "/var/run/secrets/tokens";
  private static final Map<String, String> SELECTOR = Map.of("k8s-app", NAME);

  private KonnectivityAgent() {}

  static GuestPlan plan(Tenant tenant, Endpoint endpoint) {
    return GuestObjects.joined(leaseRights(tenant), agents(tenant, endpoint));
  }

  private static GuestPlan leaseRights(Tenant tenant) {
    Function<List<String>, PolicyRule> leases =
        verbs -> Rbac.rule("coordination.k8s.io", List.of("leases"), verbs.toArray(String[]::new));
    List<HasMetadata> ofServers =
        Rbac.granting(
            GuestObjects.inKubeSystem("kamaji:konnectivity-server"),
            leases.apply(List.of("get", "list", "create", "update", "delete")),
            Rbac.user(Leaves.KONNECTIVITY_USER));
    List<HasMetadata> ofAgents =
        Rbac.granting(
            GuestObjects.inKubeSystem("kamaji:konnectivity-agent"),
            leases.apply(List.of("list", "watch")),
            Rbac.serviceAccount(NAME));
    return GuestObjects.addon(
        KonnectivityServer.isCountedByLeases(tenant),
        Stream.concat(ofServers.stream(), ofAgents.stream())
            .map(object -> item(tenant, "konnectivity-leases", object))
            .toList());
  }

  private static GuestPlan agents(Tenant tenant, Endpoint endpoint) {
    ClusterRoleBinding binding =
        Rbac.clusterBinding(
            Leaves.KONNECTIVITY_USER, "system:auth-delegator", Rbac.user(Leaves.KONNECTIVITY_USER));
    binding.getMetadata().getLabels().put("kubernetes.io/cluster-service", "true");
    binding.getMetadata().getLabels().put("addonmanager.kubernetes.io/mode", "Reconcile");
    Item access = item(tenant, "konnectivity-clusterrolebinding", binding);
    Item account = item(tenant, "konnectivity-sa", GuestObjects.serviceAccount(NAME));
    DaemonSetBuilder daemonSet =
        new DaemonSetBuilder().withMetadata(GuestObjects.inKubeSystem(NAME).build());
    DeploymentBuilder deployment =
        new DeploymentBuilder().withMetadata(GuestObjects.inKubeSystem(NAME).build());
    Item noDaemonSet = item(tenant, NAME, daemonSet.build());
    Item noDeployment = item(tenant, NAME, deployment.build());
    if (tenant.konnectivity().isEmpty()) {
      return new GuestPlan(List.of(), List.of(noDaemonSet, noDeployment, account, access));
    }
    Addons.Konnectivity addon = tenant.konnectivity().orElseThrow();
    PodTemplateSpec pod = pod(tenant, addon, endpoint);
    LabelSelector selector = Selectors.matching(SELECTOR);
    boolean onEveryNode = addon.agent().mode() == Addons.AgentMode.DaemonSet;
    HasMetadata workload =
        onEveryNode
            ? daemonSet.withNewSpec().withSelector(selector).withTemplate(pod).endSpec().build()
            : deployment
                .withNewSpec()
                .withReplicas(addon.agent().replicas())
                .withSelector(selector)
                .withTemplate(pod)
                .endSpec()
                .build();
    Container container = pod.getSpec().getContainers().get(0);
    String kamajisImage =
        KonnectivityImage.ofKamaji(tenant, addon.agent().image(), addon.agent().version());
    List<PreservedField> preserved =
        GuestObjects.adopted(
            tenant,
            AdoptedField.TEMPLATE,
            Stream.concat(Stream.of(kamajisImage), container.getArgs().stream()).toList());
    return new GuestPlan(
        List.of(access, account, new Item(NAME, item(tenant, NAME, workload).object(), preserved)),
        List.of(onEveryNode ? noDeployment : noDaemonSet));
  }

  private static Item item(Tenant tenant, String component, HasMetadata object) {
    object.setMetadata(
        object.getMetadata().edit().addToLabels(HostObjects.labels(tenant, component)).build());
    return Item.of(component, object);
  }

  private static PodTemplateSpec pod(Tenant tenant, Addons.Konnectivity addon, Endpoint endpoint) {
    Addons.Agent agent = addon.agent();
    SharedAddress shared = new SharedAddress(tenant);
    // Without a shared address, an Ingress carries only the API server's port.
    HostPort api =
        shared.carriesNodes() || tenant.gateway().isPresent()
            ? endpoint.published()
            : endpoint.advertised();
    HostPort server =
        shared.carriesNodes()
            ? new HostPort(shared.konnectivityHost(), api.port())
            : new HostPort(api.host(), addon.server().port());
    Map<String, String> flags =
        new HashMap<>(
            Map.of(
                "--admin-server-port", String.valueOf(KonnectivityServer.ADMIN_PORT),
                "--ca-cert", "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt",
                "--health-server-port", String.valueOf(KonnectivityServer.HEALTH_PORT),
                "--logtostderr", "true",
                "--proxy-server-host", server.host(),
                "--proxy-server-port", String.valueOf(server.port()),
                "--service-account-token-path", TOKEN_FOLDER + "/" + TOKEN));
    if (shared.carriesNodes()) {
      // The default is an hour, by which a load balancer has long dropped the idle connection.
      flags.put("--keepalive-time", "45s");
    }
    List<EnvVar> environment = new ArrayList<>();
    if (KonnectivityServer.isCountedByLeases(tenant)) {
      flags.put("--count-server-leases", "true");
      // The agent lists the Leases before it connects, and must not need kube-proxy for that.
      environment.add(new EnvVar("KUBERNETES_SERVICE_HOST", api.host(), null));
      environment.add(new EnvVar("KUBERNETES_SERVICE_PORT", String.valueOf(api.port()), null));
    }
    Container container =
        new ContainerBuilder()
            .withName(NAME)
            .withImage(KonnectivityImage.of(tenant, agent.image(), agent.version()))
            .withCommand("/proxy-agent")
            .withArgs(new Flags(flags, Map.of()).with(agent.extraArgs()))
            .withEnv(environment)
            .withLivenessProbe(KonnectivityServer.liveness(15, 15))
            .withVolumeMounts(PodVolumes.writable(TOKEN, TOKEN_FOLDER))
            .build();
    Volume token =
        new VolumeBuilder()
            .withName(TOKEN)
            .withNewProjected()
            .addNewSource()
            .withNewServiceAccountToken(Leaves.KONNECTIVITY_USER, 3600L, TOKEN)
            .endSource()
            .endProjected()
            .build();
    return new PodTemplateSpec(
        new ObjectMetaBuilder().withLabels(SELECTOR).build(),
        new PodSpecBuilder()
            .withContainers(container)
            .withVolumes(token)
            .withServiceAccountName(NAME)
            .withPriorityClassName("system-cluster-critical")
            .addToNodeSelector("kubernetes.io/os", "linux")
            .withTolerations(agent.tolerations())
            .withHostNetwork(agent.hostNetwork())
            // With the node's resolver, logs can be read even while the cluster's DNS is down.
            .withDnsPolicy(shared.carriesNodes() ? "Default" : null)
            .build());
  }
}
