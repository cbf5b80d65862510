package io.kamaji.model.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeployment;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeploymentBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.model.certificates.LeafAddresses;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.AdoptedField;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tunnel.TunnelServer;
import io.kamaji.pki.Digests;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.PreservedField;
import io.kamaji.value.SecretData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the whole Deployment of a tenant's control plane, so that one write applies it. */
public final class ControlPlaneDeployment {
  /** The Secrets whose checksums are pod labels, so that a changed one causes a rollout. */
  private static final List<TenantSecret> LABELLED =
      List.of(
          TenantSecret.API_SERVER,
          TenantSecret.KUBELET_CLIENT,
          TenantSecret.CA,
          TenantSecret.CONTROLLER_MANAGER_KUBECONFIG,
          TenantSecret.FRONT_PROXY_CA,
          TenantSecret.FRONT_PROXY_CLIENT,
          TenantSecret.SERVICE_ACCOUNT,
          TenantSecret.SCHEDULER_KUBECONFIG);

  private static final String STORE_LABEL = Labels.POD_INPUT_PREFIX + "datastore";

  /** Makes the kubelet copy the end of a failed container's log into the pod's status. */
  static final String LOG_AS_MESSAGE = "FallbackToLogsOnError";

  private ControlPlaneDeployment() {}

  public static Deployment of(Tenant tenant, PodInputs inputs) {
    DeploymentSettings settings = tenant.deployment();
    ObjectMetaBuilder metadata =
        HostObjects.metadata(
            tenant, tenant.name(), HostObjects.DEPLOYMENT, settings.additionalMetadata());
    Optional<List<String>> args = Component.API_SERVER.in(settings.extraArgs());
    if (args.isPresent()) {
      List<byte[]> parts = args.get().stream().map(arg -> (arg + "\0").getBytes(UTF_8)).toList();
      metadata.addToAnnotations(Annotations.API_SERVER_ARGS, Digests.md5(parts));
    }
    if (tenant.version().hasSuffix()) {
      metadata.addToAnnotations(Annotations.KUBERNETES_VERSION, tenant.version().tag());
    }
    return new DeploymentBuilder()
        .withMetadata(metadata.build())
        .withNewSpec()
        .withReplicas(settings.replicas())
        .withSelector(selector(tenant))
        .withStrategy(strategy(settings.strategy()))
        .withTemplate(
            new PodTemplateSpec(
                podMetadata(tenant, inputs), PodExemptions.grant(tenant, pod(tenant, inputs))))
        .endSpec()
        .build();
  }

  /** Keeps an adopted tenant's pod template for as long as it has the current keys and spec. */
  public static List<PreservedField> preservedFields(Tenant tenant, PodInputs inputs) {
    if (!tenant.adoption().keepsKamajisDefaults()) {
      return List.of();
    }
    List<String> evidence = new ArrayList<>();
    Stream.concat(
            LABELLED.stream(),
            Stream.of(TenantSecret.DATASTORE_CONFIG, TenantSecret.DATASTORE_CERTIFICATE))
        .map(inputs::secret)
        .filter(data -> !data.equals(SecretData.EMPTY))
        .forEach(data -> evidence.add(data.checksum()));
    evidence.add(image(tenant, Component.API_SERVER));
    evidence.add(AdvertisedIp.FLAG + "=" + inputs.advertiseAddress());
    inputs.store().evidence().forEach(evidence::add);
    inputs.encryption().entry().ifPresent(evidence::add);
    return List.of(
        new AdoptedField(AdoptedField.TEMPLATE, evidence, tenant.adoption().isSpecApplied()));
  }

  /**
   * Whether a rollout can wait in the queue: the pods are healthy, follow the current spec, and
   * have the current address, store, password and root keys.
   */
  public static boolean canWait(Tenant tenant, Rollout live, Deployment wanted) {
    Long generation = tenant.resource().getMetadata().getGeneration();
    return generation.equals(tenant.resource().statusOrEmpty().observedGeneration())
        && live.isServing()
        && live.isComplete()
        && live.deployment().getSpec().getReplicas().equals(wanted.getSpec().getReplicas())
        && live.version().filter(tenant.version()::hasNumbersOf).isPresent()
        && AdvertisedIp.isSameIn(live.deployment(), wanted)
        && essentials(live.deployment()).equals(essentials(wanted));
  }

  /**
   * The pod labels to patch so that the pods restart with these renewed leaves, for when the whole
   * template cannot be rendered. Empty if the leaves were issued for another port than the live
   * one.
   */
  public static Map<String, String> labelsToFollow(
      Deployment live, Map<TenantSecret, SecretData> leaves) {
    PodTemplateSpec template = live.getSpec().getTemplate();
    SecretData scheduler = leaves.getOrDefault(TenantSecret.SCHEDULER_KUBECONFIG, SecretData.EMPTY);
    String url =
        Kubeconfig.parse(scheduler.text(LeafAddresses.SCHEDULER))
            .map(Kubeconfig::server)
            .orElse(null);
    if (url != null) {
      String port = "--secure-port=" + url.substring(url.lastIndexOf(':') + 1);
      if (template.getSpec().getContainers().stream()
          .noneMatch(it -> it.getArgs().contains(port))) {
        return Map.of();
      }
    }
    Map<String, String> changes = new TreeMap<>();
    leaves.forEach(
        (secret, data) -> {
          String present = template.getMetadata().getLabels().get(label(secret));
          if (present != null && !present.equals(data.checksum())) {
            changes.put(label(secret), data.checksum());
          }
        });
    return changes;
  }

  /** The tenant's Secrets that these pods read. */
  public static List<TenantSecret> secretsOf(Deployment deployment) {
    Map<String, String> labels = deployment.getSpec().getTemplate().getMetadata().getLabels();
    return Arrays.stream(TenantSecret.values())
        .filter(secret -> labels.containsKey(label(secret)))
        .toList();
  }

  private static List<String> essentials(Deployment deployment) {
    ObjectMeta pod = deployment.getSpec().getTemplate().getMetadata();
    return Arrays.asList(
        pod.getAnnotations().get(Annotations.STORAGE_CONFIG),
        pod.getLabels().get(STORE_LABEL),
        pod.getLabels().get(label(TenantSecret.CA)),
        pod.getLabels().get(label(TenantSecret.FRONT_PROXY_CA)),
        pod.getLabels().get(label(TenantSecret.SERVICE_ACCOUNT)));
  }

  public static LabelSelector selector(Tenant tenant) {
    return Selectors.matching(HostObjects.selector(tenant));
  }

  private static DeploymentStrategy strategy(DeploymentStrategy given) {
    String type = Text.given(given.getType()).orElse("RollingUpdate");
    RollingUpdateDeployment surge =
        new RollingUpdateDeploymentBuilder()
            .withNewMaxSurge("100%")
            .withNewMaxUnavailable(0)
            .build();
    return new DeploymentStrategy(
        type.equals("Recreate") ? null : requireNonNullElse(given.getRollingUpdate(), surge), type);
  }

  private static ObjectMeta podMetadata(Tenant tenant, PodInputs inputs) {
    AdditionalMetadata additional = tenant.deployment().podAdditionalMetadata();
    ObjectMetaBuilder metadata =
        new ObjectMetaBuilder()
            .addToLabels(HostObjects.selector(tenant))
            .addToLabels(Labels.COMPONENT, HostObjects.DEPLOYMENT)
            .addToLabels(STORE_LABEL, inputs.store().dataStore());
    for (TenantSecret secret : LABELLED) {
      metadata.addToLabels(label(secret), inputs.secret(secret).checksum());
    }
    if (tenant.konnectivity().isPresent()) {
      TenantSecret secret = TenantSecret.KONNECTIVITY_KUBECONFIG;
      metadata.addToLabels(label(secret), inputs.secret(secret).checksum());
    }
    return metadata
        .addToLabels(additional.labels())
        .addToAnnotations(additional.annotations())
        .addToAnnotations(EndpointReconciler.of(tenant).podAnnotations())
        .addToAnnotations(ApiServerFiles.annotations(tenant))
        .addToAnnotations(
            TunnelServer.of(tenant).map(TunnelServer::podAnnotations).orElse(Map.of()))
        .addToAnnotations(
            Annotations.STORAGE_CONFIG, inputs.secret(TenantSecret.DATASTORE_CONFIG).checksum())
        .addToAnnotations(
            Annotations.STORAGE_CERTIFICATE,
            inputs.secret(TenantSecret.DATASTORE_CERTIFICATE).checksum())
        .build();
  }

  private static String label(TenantSecret secret) {
    return Labels.POD_INPUT_PREFIX
        + (secret == TenantSecret.SERVICE_ACCOUNT ? "service-account" : secret.component());
  }

  private static PodSpec pod(Tenant tenant, PodInputs inputs) {
    DeploymentSettings settings = tenant.deployment();
    List<Container> init =
        new ArrayList<>(Kine.others(settings.additionalInitContainers(), inputs.store()));
    if (inputs.store().usesKine()) {
      init.add(Kine.container(tenant, inputs));
    }
    List<Container> containers =
        new ArrayList<>(Kine.others(settings.additionalContainers(), inputs.store()));
    for (Component component : Component.values()) {
      containers.add(container(tenant, component, inputs));
    }
    tenant
        .konnectivity()
        .ifPresent(addon -> containers.add(KonnectivityServer.container(tenant, addon.server())));
    TunnelServer.of(tenant)
        .ifPresent(server -> containers.add(server.container(RestrictedDefaults.always(tenant))));
    return new PodSpecBuilder()
        .withInitContainers(init)
        .withContainers(containers)
        .withVolumes(PodVolumes.of(tenant, inputs))
        .withSecurityContext(RestrictedDefaults.pod(tenant))
        .withServiceAccountName(Text.given(settings.serviceAccountName()).orElse("default"))
        .withAutomountServiceAccountToken(mountsToken(tenant))
        // Service links would put every Service of the namespace in each container's environment.
        .withEnableServiceLinks(tenant.adoption().keepsKamajisDefaults() ? null : false)
        .withRuntimeClassName(Text.given(settings.runtimeClassName()).orElse(null))
        .withPriorityClassName(Text.given(settings.priorityClassName()).orElse(null))
        .withImagePullSecrets(settings.imagePullSecrets().stream().distinct().toList())
        .withNodeSelector(settings.nodeSelector())
        .withTolerations(settings.tolerations())
        .withAffinity(Availability.affinity(tenant))
        .withTopologySpreadConstraints(
            settings.topologySpreadConstraints().stream()
                .map(
                    spread ->
                        spread.getLabelSelector() != null
                            ? spread
                            : spread.edit().withLabelSelector(selector(tenant)).build())
                .toList())
        .build();
  }

  /**
   * False by default, because our containers never call the management cluster. If the user names a
   * service account or its files, the spec's value stands, and null leaves it to that account.
   */
  private static @Nullable Boolean mountsToken(Tenant tenant) {
    DeploymentSettings settings = tenant.deployment();
    boolean ownAccount =
        !Text.given(settings.serviceAccountName()).orElse("default").equals("default");
    Boolean given = settings.automountServiceAccountToken();
    if (ownAccount
        || PodExemptions.readsToken(settings)
        || tenant.adoption().keepsKamajisDefaults()) {
      return given;
    }
    return requireNonNullElse(given, Boolean.FALSE);
  }

  private static Container container(Tenant tenant, Component component, PodInputs inputs) {
    ComponentProbes probes = new ComponentProbes(tenant, component);
    ComponentResources resources = new ComponentResources(tenant, component);
    List<String> args = ComponentFlags.of(tenant, component, inputs);
    return new ContainerBuilder()
        .withName(component.container())
        .withImage(image(tenant, component))
        .withImagePullPolicy(component == Component.API_SERVER ? "Always" : null)
        .withCommand(component.container())
        .withArgs(args)
        .withTerminationMessagePolicy(
            AuditPolicy.mayPrintBodies(tenant, args) ? null : LOG_AS_MESSAGE)
        .withVolumeMounts(PodVolumes.mounts(tenant, component, inputs))
        .withPorts(Scraping.ports(tenant, component))
        .withEnv(resources.environment())
        .withResources(resources.requirements().orElse(null))
        .withSecurityContext(RestrictedDefaults.container(tenant, component))
        .withStartupProbe(probes.startup())
        .withReadinessProbe(probes.readiness())
        .withLivenessProbe(probes.liveness())
        .build();
  }

  private static String image(Tenant tenant, Component component) {
    DeploymentSettings.RegistrySettings registry = tenant.deployment().registrySettings();
    String name =
        switch (component) {
          case API_SERVER -> registry.apiServerImage();
          case SCHEDULER -> registry.schedulerImage();
          case CONTROLLER_MANAGER -> registry.controllerManagerImage();
        };
    String host = Text.given(registry.registry()).orElse(KubernetesVersion.UPSTREAM_REGISTRY);
    return "%s/%s:%s%s"
        .formatted(
            host,
            Text.given(name).orElse(component.container()),
            tenant.version().imageTagIn(host),
            Text.given(registry.tagSuffix()).orElse(""));
  }
}
