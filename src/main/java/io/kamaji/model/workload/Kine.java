package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Text;
import io.kamaji.model.storage.KineFiles;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The container that makes SQL or NATS look like etcd. It is a sidecar among the init containers,
 * which the kubelet starts before the API server and stops after it.
 */
public final class Kine {
  public static final String DEFAULT_IMAGE = "docker.io/rancher/kine:v0.17.6";
  static final String NAME = "kine";
  static final String SOCKET = "unix:///uds/kine";

  /** Kamaji's init container, which copies keys for a client library that kine no longer has. */
  private static final String CHMOD = "chmod";

  private static final String SOCKET_VOLUME = "kine-uds";
  private static final String FILES_VOLUME = "kine-config";
  private static final String FILES = "/certs";
  private static final String METRICS = "--metrics-bind-address";
  private static final int METRICS_PORT = 8080;

  private Kine() {}

  /** The image that a Deployment's pods run, whether Kamaji wrote it or we did. */
  public static Optional<String> imageIn(Deployment deployment) {
    return containerIn(deployment).map(Container::getImage);
  }

  static Optional<String> endpointIn(Deployment deployment) {
    return containerIn(deployment).stream()
        .flatMap(kine -> kine.getArgs().stream())
        .filter(arg -> Flags.nameOf(arg).equals("--endpoint"))
        .findFirst();
  }

  /** The settings for kine that have no effect on this kind of store. */
  public static List<String> warnings(Tenant tenant, DataStoreSpec.Kind driver) {
    String args = "spec.controlPlane.deployment.extraArgs.kine";
    if (driver.capabilities().usesKine()) {
      return Flags.ignoredWarnings(
          args, flags(tenant, PodInputs.blank(driver)).ignored(extraArgs(tenant)));
    }
    String ignored = ": is ignored, because a tenant on etcd runs no kine";
    List<String> warnings = new ArrayList<>();
    if (!extraArgs(tenant).isEmpty()) {
      warnings.add(args + ignored);
    }
    if (resources(tenant).isPresent()) {
      warnings.add("spec.controlPlane.deployment.resources.kine" + ignored);
    }
    return warnings;
  }

  /**
   * The user's containers, without those named kine or chmod, which only customise ours. On etcd,
   * such a container with its own command line is kept as the user's; one without is left from
   * before a migration.
   */
  public static List<Container> others(List<Container> additional, StoreWiring store) {
    return additional.stream()
        .filter(
            container ->
                !List.of(NAME, CHMOD).contains(container.getName())
                    || (!store.usesKine()
                        && !(container.getCommand().isEmpty() && container.getArgs().isEmpty())))
        .toList();
  }

  public static Container container(Tenant tenant, PodInputs inputs) {
    DeploymentSettings settings = tenant.deployment();
    Container base =
        named(settings.additionalContainers(), settings.additionalInitContainers())
            .orElseGet(Container::new);
    String config = TenantSecret.DATASTORE_CONFIG.nameFor(tenant.name());
    ContainerBuilder kine =
        base.edit()
            .withName(NAME)
            .withImage(Text.given(base.getImage()).orElse(inputs.store().kineImage()))
            .withImagePullPolicy(Text.given(base.getImagePullPolicy()).orElse("Always"))
            .withRestartPolicy("Always")
            .withTerminationMessagePolicy(
                Text.given(base.getTerminationMessagePolicy())
                    .orElse(ControlPlaneDeployment.LOG_AS_MESSAGE))
            .withCommand("/bin/kine")
            .withArgs(flags(tenant, inputs).with(extraArgs(tenant)))
            .addNewEnvFrom()
            .withNewSecretRef(config, null)
            .endEnvFrom()
            .removeMatchingFromVolumeMounts(
                mount -> List.of("/uds", FILES).contains(mount.getMountPath()))
            .addToVolumeMounts(socket(), PodVolumes.mount(FILES_VOLUME, FILES))
            .withSecurityContext(RestrictedDefaults.kine(tenant, base.getSecurityContext()));
    if (inputs.store().driver() == DataStoreSpec.Kind.PostgreSQL) {
      // Passed as variables and not in the URL, the user and password need no escaping.
      kine.addToEnv(
          variable("PGUSER", StoreSecrets.USER), variable("PGPASSWORD", StoreSecrets.PASSWORD));
    }
    resources(tenant).ifPresent(kine::withResources);
    // kine opens its metrics port once it serves. The probe holds back the API server, which would
    // wait only 20 seconds for kine.
    if (!kine.hasStartupProbe()
        && extraArgs(tenant).stream().map(Flags::nameOf).noneMatch(METRICS::equals)) {
      kine.withNewStartupProbe()
          .withNewTcpSocket()
          .withNewPort(metricsPort(tenant))
          .endTcpSocket()
          .withPeriodSeconds(1)
          .withFailureThreshold(300)
          .endStartupProbe();
    }
    return kine.build();
  }

  public static List<Volume> volumes(Tenant tenant) {
    return List.of(
        PodVolumes.inMemory(SOCKET_VOLUME),
        PodVolumes.ofSecret(
            FILES_VOLUME, TenantSecret.DATASTORE_CERTIFICATE.nameFor(tenant.name())));
  }

  public static VolumeMount socket() {
    return PodVolumes.writable(SOCKET_VOLUME, "/uds");
  }

  private static Flags flags(Tenant tenant, PodInputs inputs) {
    SecretData files = inputs.secret(TenantSecret.DATASTORE_CERTIFICATE);
    Map<String, String> flags = new HashMap<>(Map.of(METRICS, ":" + metricsPort(tenant)));
    Map.of("--ca-file", "ca.crt", "--cert-file", "server.crt", "--key-file", "server.key")
        .forEach(
            (flag, file) -> {
              if (files.has(file)) {
                flags.put(flag, FILES + "/" + file);
              }
            });
    return new Flags(flags, Map.of("--listen-address", SOCKET, "--endpoint", endpoint(inputs)));
  }

  /** The kubelet fills in the variables, so the pod's spec holds no credentials. */
  private static String endpoint(PodInputs inputs) {
    KineOptions options = inputs.store().kineOptions();
    String bucket = "?bucket=$(DB_SCHEMA)&noEmbed" + options.forNats();
    return switch (inputs.store().driver()) {
      // MySQL's DSN is not a URL: the password ends at the last '@', and is not decoded.
      case MySQL -> "mysql://$(DB_USER):$(DB_PASSWORD)@tcp($(DB_CONNECTION_STRING))/$(DB_SCHEMA)";
      case PostgreSQL -> "postgres://$(DB_CONNECTION_STRING)/$(DB_SCHEMA)" + options.forPostgres();
      case NATS -> {
        if (inputs.secret(TenantSecret.DATASTORE_CERTIFICATE).has(KineFiles.NATS_CONTEXT)) {
          yield "nats://" + bucket + "&contextFile=" + FILES + "/" + KineFiles.NATS_CONTEXT;
        }
        boolean signsIn = inputs.secret(TenantSecret.DATASTORE_CONFIG).has(StoreSecrets.USER);
        yield "nats://"
            + (signsIn ? "$(DB_USER):$(DB_PASSWORD)@" : "")
            + "$(DB_CONNECTION_STRING)"
            + bucket;
      }
      case etcd -> throw new IllegalArgumentException("etcd needs no kine");
    };
  }

  private static int metricsPort(Tenant tenant) {
    return tenant.port() == METRICS_PORT ? METRICS_PORT + 1 : METRICS_PORT;
  }

  private static List<String> extraArgs(Tenant tenant) {
    return Optional.ofNullable(tenant.deployment().extraArgs())
        .map(DeploymentSettings.ExtraArgs::kine)
        .orElse(List.of());
  }

  private static Optional<ResourceRequirements> resources(Tenant tenant) {
    return Optional.ofNullable(tenant.deployment().resources())
        .map(DeploymentSettings.Resources::kine)
        .filter(resources -> !Json.tree(resources).isEmpty());
  }

  private static EnvVar variable(String name, String entry) {
    return new EnvVar(name, "$(" + entry + ")", null);
  }

  private static Optional<Container> containerIn(Deployment deployment) {
    PodSpec pod = deployment.getSpec().getTemplate().getSpec();
    return named(pod.getInitContainers(), pod.getContainers());
  }

  private static Optional<Container> named(List<Container> first, List<Container> second) {
    return Stream.concat(first.stream(), second.stream())
        .filter(container -> NAME.equals(container.getName()))
        .findFirst();
  }
}
