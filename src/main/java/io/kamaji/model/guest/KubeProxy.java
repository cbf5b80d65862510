package io.kamaji.model.guest;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ConfigBuilder;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Addons;
import io.kamaji.json.Yaml;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.AdoptedField;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.PodVolumes;
import io.kamaji.value.GuestPlan.Item;
import io.kamaji.value.PreservedField;
import io.kamaji.value.SecretData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kube-proxy add-on, with kubeadm's names. */
public final class KubeProxy {
  private static final String NAME = "kube-proxy";
  private static final String FOLDER = "/var/lib/kube-proxy";
  private static final String ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount";

  /**
   * From this version, kube-proxy warns that its default mode will become nftables. Before it,
   * writing the mode would restart kube-proxy on every worker for nothing.
   */
  private static final int MODE_NEEDED_SINCE = 37;

  private KubeProxy() {}

  record Configuration(
      String apiVersion,
      String kind,
      String bindAddress,
      ClientConnection clientConnection,
      String clusterCIDR,
      @Nullable String mode) {}

  record ClientConnection(String kubeconfig) {}

  public static JsonNode configuration(Tenant tenant, Addons.KubeProxy addon) {
    Configuration configuration =
        new Configuration(
            "kubeproxy.config.k8s.io/v1alpha1",
            "KubeProxyConfiguration",
            "0.0.0.0",
            new ClientConnection(FOLDER + "/kubeconfig.conf"),
            // Kamaji leaves this empty. Setting it changes masquerading, which a takeover must not.
            tenant.adoption().keepsKamajisDefaults() ? "" : tenant.networks().podRanges(),
            tenant.version().minor() >= MODE_NEEDED_SINCE ? "iptables" : null);
    return ConfigPatches.apply(
        configuration,
        addon.configurationJSONPatches(),
        "spec.addons.kubeProxy.configurationJSONPatches");
  }

  static List<Item> objects(Tenant tenant, Addons.KubeProxy addon, Endpoint endpoint) {
    String settings = Yaml.write(configuration(tenant, addon));
    ConfigMap config =
        GuestObjects.configMap(
            GuestObjects.inKubeSystem(NAME).addToLabels("app", NAME),
            Map.of("config.conf", settings, "kubeconfig.conf", kubeconfig(endpoint)));
    List<HasMetadata> objects = new ArrayList<>();
    objects.add(
        Rbac.clusterBinding(
            "kubeadm:node-proxier", "system:node-proxier", Rbac.serviceAccount(NAME)));
    objects.add(GuestObjects.serviceAccount(NAME));
    objects.addAll(Rbac.readable(config, NAME, Rbac.BOOTSTRAPPERS));
    objects.remove(config);
    // Kamaji has no such patches, so with one, its configuration and pods must be replaced.
    boolean asKamaji = addon.configurationJSONPatches().isEmpty();
    List<Item> items =
        new ArrayList<>(objects.stream().map(object -> Item.of(NAME, object)).toList());
    List<PreservedField> data =
        GuestObjects.adopted(tenant, AdoptedField.DATA, List.of(endpoint.published().url()));
    List<PreservedField> template =
        GuestObjects.adopted(
            tenant, AdoptedField.TEMPLATE, List.of(container(tenant, addon).getImage()));
    items.add(new Item(NAME, config, asKamaji ? data : List.of()));
    items.add(new Item(NAME, daemonSet(tenant, addon, config), asKamaji ? template : List.of()));
    return items;
  }

  private static String kubeconfig(Endpoint endpoint) {
    String name = "default";
    Cluster cluster = new Cluster();
    cluster.setServer(endpoint.published().url());
    cluster.setCertificateAuthority(ACCOUNT_FOLDER + "/ca.crt");
    AuthInfo user = new AuthInfo();
    user.setTokenFile(ACCOUNT_FOLDER + "/token");
    Context context = new Context(name, List.of(), name, name);
    return Yaml.write(
        new ConfigBuilder()
            .withApiVersion("v1")
            .withKind("Config")
            .withClusters(new NamedCluster(cluster, name))
            .withUsers(new NamedAuthInfo(name, user))
            .withContexts(new NamedContext(context, name))
            .withCurrentContext(name)
            .build());
  }

  private static DaemonSet daemonSet(Tenant tenant, Addons.KubeProxy addon, ConfigMap config) {
    Map<String, String> labels = Map.of("k8s-app", NAME);
    PodSpec pod =
        new PodSpecBuilder()
            .withContainers(container(tenant, addon))
            .withHostNetwork(true)
            .withServiceAccountName(NAME)
            .withPriorityClassName("system-node-critical")
            .addToNodeSelector("kubernetes.io/os", "linux")
            .withTolerations(new TolerationBuilder().withOperator("Exists").build())
            .withVolumes(
                PodVolumes.ofConfigMap(NAME, NAME),
                hostPath("xtables-lock", "/run/xtables.lock", "FileOrCreate"),
                hostPath("lib-modules", "/lib/modules", null))
            .build();
    // kube-proxy reads its kubeconfig only at start, so a new endpoint needs new pods.
    ObjectMeta podMetadata =
        new ObjectMetaBuilder()
            .withLabels(labels)
            .addToAnnotations(Annotations.CHECKSUM, SecretData.checksumOfText(config.getData()))
            .build();
    return new DaemonSetBuilder()
        .withMetadata(GuestObjects.inKubeSystem(NAME).withLabels(labels).build())
        .withNewSpec()
        .withSelector(Selectors.matching(labels))
        .withTemplate(new PodTemplateSpec(podMetadata, pod))
        .endSpec()
        .build();
  }

  private static Volume hostPath(String name, String path, @Nullable String type) {
    return new VolumeBuilder().withName(name).withNewHostPath(path, type).build();
  }

  private static Container container(Tenant tenant, Addons.KubeProxy addon) {
    String registry =
        Text.given(addon.imageRepository()).orElse(KubernetesVersion.UPSTREAM_REGISTRY);
    return new ContainerBuilder()
        .withName(NAME)
        .withImage(
            registry
                + "/kube-proxy:"
                + Text.given(addon.imageTag()).orElse(tenant.version().imageTagIn(registry)))
        .withCommand(
            "/usr/local/bin/kube-proxy",
            "--config=" + FOLDER + "/config.conf",
            "--hostname-override=$(NODE_NAME)")
        .withEnv(
            new EnvVarBuilder()
                .withName("NODE_NAME")
                .withNewValueFrom()
                .withNewFieldRef("v1", "spec.nodeName")
                .endValueFrom()
                .build())
        .withSecurityContext(new SecurityContextBuilder().withPrivileged(true).build())
        .withVolumeMounts(
            PodVolumes.writable(NAME, FOLDER),
            PodVolumes.writable("xtables-lock", "/run/xtables.lock"),
            PodVolumes.mount("lib-modules", "/lib/modules"))
        .build();
  }
}
