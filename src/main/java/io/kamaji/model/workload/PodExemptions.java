package io.kamaji.model.workload;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.fabric8.kubernetes.api.model.Container;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Relaxes the restricted defaults where a spec that worked under Kamaji's unrestricted pods needs
 * it. Only fields that require the right to create Deployments can cause this, so a user gains
 * nothing that they could not do themselves.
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
        // Where OpenShift assigns the IDs, it would refuse a root container.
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
    List<String> texts = new ArrayList<>();
    for (Component component : Component.values()) {
      List<String> args = component.extraArgs(settings);
      args.stream()
          .map(Flags::nameOf)
          .filter(flag -> flag.endsWith("-file"))
          .distinct()
          .forEach(flag -> texts.addAll(Flags.valuesOf(flag, args)));
    }
    for (Container container :
        Iterables.concat(settings.additionalContainers(), settings.additionalInitContainers())) {
      texts.addAll(container.getCommand());
      texts.addAll(container.getArgs());
      container.getEnv().forEach(variable -> texts.add(variable.getValue()));
    }
    return texts.stream().anyMatch(text -> text != null && text.contains(ACCOUNT_FOLDER));
  }

  private static Set<String> withDefaultContext(Tenant tenant) {
    Set<String> names = new HashSet<>();
    for (Component component : Component.values()) {
      if (component.in(tenant.deployment().containerSecurityContexts()).isEmpty()) {
        names.add(component.container());
      }
    }
    if (tenant
        .konnectivity()
        .filter(addon -> addon.server().securityContext() == null)
        .isPresent()) {
      names.add(KonnectivityServer.NAME);
    }
    return names;
  }

  /**
   * Whether the container writes to a hostPath or talks to a KMS plugin that runs as root, neither
   * of which the pod's fsGroup opens. A namespace that admits either also admits root.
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
        && Component.API_SERVER.hasExtraArg(settings, EncryptionSecret.FLAG)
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

  /** Root needs DAC_OVERRIDE to open kine's and konnectivity's sockets, owned by another user. */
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
