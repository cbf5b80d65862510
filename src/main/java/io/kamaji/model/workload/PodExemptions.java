package io.kamaji.model.workload;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives back as much of Kamaji's unrestricted pods as a spec shows that it needs. Only fields that
 * take the right to create Deployments can ask for it, so it lends nothing.
 */
final class PodExemptions {
  private static final String ACCOUNT_FOLDER = "/run/secrets/kubernetes.io/serviceaccount";

  private PodExemptions() {}

  /** Changes those containers of the pod that have our default security context. */
  static PodSpec grant(Tenant tenant, PodSpec pod) {
    if (tenant.adoption().keepsKamajisDefaults()) {
      return pod;
    }
    List<Volume> volumes = new ArrayList<>(pod.getVolumes());
    Set<String> restricted = withDefaultContext(tenant);
    for (Container container : pod.getContainers()) {
      if (restricted.contains(container.getName())) {
        // OpenShift, which assigns the ids, would refuse the pod.
        if (!tenant.podIds().assigned() && needsRoot(tenant.deployment(), container)) {
          container.setSecurityContext(asRoot(container.getSecurityContext()));
        }
        volumes.addAll(WrittenFiles.makeRoom(container));
      }
    }
    pod.setVolumes(volumes);
    return pod;
  }

  /** Whether a flag or a container of the user's names a file of the pod's service account. */
  static boolean readsToken(DeploymentSettings settings) {
    Stream<String> ofFlags =
        Stream.of(Component.values())
            .map(component -> component.in(settings.extraArgs()).orElse(List.of()))
            .flatMap(
                args ->
                    args.stream()
                        .map(Flags::nameOf)
                        .filter(flag -> flag.endsWith("-file"))
                        .distinct()
                        .flatMap(flag -> Flags.valuesOf(flag, args).stream()));
    Stream<String> ofContainers =
        Stream.concat(
                settings.additionalContainers().stream(),
                settings.additionalInitContainers().stream())
            .flatMap(
                container ->
                    Stream.of(
                        container.getCommand(),
                        container.getArgs(),
                        container.getEnv().stream().map(EnvVar::getValue).toList()))
            .flatMap(List::stream);
    return Stream.concat(ofFlags, ofContainers)
        .filter(Objects::nonNull)
        .anyMatch(text -> text.contains(ACCOUNT_FOLDER));
  }

  private static Set<String> withDefaultContext(Tenant tenant) {
    return Stream.concat(
            Stream.of(Component.values())
                .filter(each -> each.in(tenant.deployment().containerSecurityContexts()).isEmpty())
                .map(Component::container),
            tenant.konnectivity().filter(addon -> addon.server().securityContext() == null).stream()
                .map(unused -> KonnectivityServer.NAME))
        .collect(Collectors.toSet());
  }

  /**
   * The pod's group opens neither a node's folder nor the socket of a KMS plugin that runs as root.
   * A namespace that admits either of those admits root.
   */
  private static boolean needsRoot(DeploymentSettings settings, Container container) {
    PodSecurityContext pod =
        requireNonNullElse(settings.podSecurityContext(), new PodSecurityContext());
    if (pod.getRunAsUser() != null || Boolean.TRUE.equals(pod.getRunAsNonRoot())) {
      return false;
    }
    List<String> ofNode =
        settings.additionalVolumes().stream()
            .filter(volume -> volume.getHostPath() != null)
            .map(Volume::getName)
            .toList();
    if (WrittenFiles.volumesWrittenBy(container).anyMatch(ofNode::contains)) {
      return true;
    }
    List<String> ofSidecars =
        Stream.concat(
                settings.additionalContainers().stream(),
                settings.additionalInitContainers().stream()
                    .filter(init -> "Always".equals(init.getRestartPolicy())))
            .filter(PodExemptions::mayBeRoot)
            .flatMap(sidecar -> sidecar.getVolumeMounts().stream())
            .map(VolumeMount::getName)
            .toList();
    return container.getName().equals(Component.API_SERVER.container())
        && Component.API_SERVER.in(settings.extraArgs()).orElse(List.of()).stream()
            .map(Flags::nameOf)
            .anyMatch(EncryptionSecret.FLAG::equals)
        && Component.API_SERVER.in(settings.additionalVolumeMounts()).orElse(List.of()).stream()
            .map(VolumeMount::getName)
            .anyMatch(name -> ofNode.contains(name) || ofSidecars.contains(name));
  }

  private static boolean mayBeRoot(Container container) {
    SecurityContext context =
        requireNonNullElse(container.getSecurityContext(), new SecurityContext());
    return !Boolean.TRUE.equals(context.getRunAsNonRoot())
        && requireNonNullElse(context.getRunAsUser(), 0L) == 0;
  }

  /** It must still open the sockets of kine and konnectivity, which are another user's. */
  private static SecurityContext asRoot(SecurityContext restricted) {
    return restricted
        .edit()
        .withRunAsUser(0L)
        .withRunAsNonRoot(null)
        .editCapabilities()
        .addToAdd("DAC_OVERRIDE")
        .endCapabilities()
        .build();
  }
}
