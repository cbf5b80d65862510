package io.kamaji.model.workload;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Security contexts that pass the {@code restricted} Pod Security level. They are set on our
 * containers and not on the pod, so that a user's own containers still run as their images say.
 */
final class RestrictedDefaults {
  private static final String UNPRIVILEGED_PORTS = "net.ipv4.ip_unprivileged_port_start";

  private RestrictedDefaults() {}

  static @Nullable PodSecurityContext pod(Tenant tenant) {
    PodSecurityContext given = tenant.deployment().podSecurityContext();
    if (tenant.adoption().keepsKamajisDefaults()) {
      return given;
    }
    PodSecurityContextBuilder context = new PodSecurityContextBuilder(given);
    // Without an fsGroup, only one user could open a volume claim, a file with mode 0400 or
    // konnectivity's socket.
    if (!context.hasFsGroup()
        && (!tenant.deployment().additionalVolumes().isEmpty()
            || tenant.konnectivity().isPresent())) {
      context.withFsGroup(tenant.podIds().group());
    }
    int lowest =
        Math.min(
            tenant.port(),
            tenant.konnectivity().map(addon -> addon.server().port()).orElse(tenant.port()));
    if (lowest < 1024
        && !context.hasMatchingSysctl(sysctl -> UNPRIVILEGED_PORTS.equals(sysctl.getName()))) {
      context.addNewSysctl(UNPRIVILEGED_PORTS, String.valueOf(lowest));
    }
    return context.build();
  }

  static @Nullable SecurityContext container(Tenant tenant, Component component) {
    return orRestricted(
        tenant,
        component.in(tenant.deployment().containerSecurityContexts()).orElse(null),
        component == Component.API_SERVER);
  }

  static @Nullable SecurityContext sidecar(Tenant tenant, @Nullable SecurityContext given) {
    return orRestricted(tenant, given, false);
  }

  /** Only kine's own user may open its socket, so kine runs as the same user as the API server. */
  static @Nullable SecurityContext kine(Tenant tenant, @Nullable SecurityContext given) {
    Optional<SecurityContext> apiServers =
        Component.API_SERVER.in(tenant.deployment().containerSecurityContexts());
    if (given != null || apiServers.isEmpty()) {
      return sidecar(tenant, given);
    }
    SecurityContext context = apiServers.get();
    PodSecurityContext pod =
        requireNonNullElse(tenant.deployment().podSecurityContext(), new PodSecurityContext());
    if (context.getRunAsUser() != null || pod.getRunAsUser() != null) {
      return context;
    }
    // With no user given, the API server's image would run as root and kine's would not.
    Boolean nonRoot =
        context.getRunAsNonRoot() == null ? pod.getRunAsNonRoot() : context.getRunAsNonRoot();
    boolean asRoot = !Boolean.TRUE.equals(nonRoot) && !tenant.podIds().assigned();
    return context.edit().withRunAsUser(asRoot ? 0 : tenant.podIds().user()).build();
  }

  private static @Nullable SecurityContext orRestricted(
      Tenant tenant, @Nullable SecurityContext given, boolean isApiServer) {
    if (given != null || tenant.adoption().keepsKamajisDefaults()) {
      return given;
    }
    return restricted(tenant, isApiServer);
  }

  /** For a container that Kamaji does not have, and whose context the spec cannot set. */
  static SecurityContext always(Tenant tenant) {
    return restricted(tenant, false);
  }

  private static SecurityContext restricted(Tenant tenant, boolean isApiServer) {
    PodSecurityContext pod =
        requireNonNullElse(tenant.deployment().podSecurityContext(), new PodSecurityContext());
    CapabilitiesBuilder capabilities = new CapabilitiesBuilder().withDrop("ALL");
    if (isApiServer) {
      // The official binary has this as a file capability, and cannot be executed without it.
      capabilities.withAdd("NET_BIND_SERVICE");
    }
    SecurityContextBuilder context =
        new SecurityContextBuilder()
            .withAllowPrivilegeEscalation(false)
            .withReadOnlyRootFilesystem(true)
            .withCapabilities(capabilities.build());
    if (pod.getRunAsUser() == null) {
      context.withRunAsUser(tenant.podIds().user());
    }
    if (pod.getRunAsGroup() == null) {
      context.withRunAsGroup(tenant.podIds().group());
    }
    if (pod.getRunAsNonRoot() == null && !Long.valueOf(0).equals(pod.getRunAsUser())) {
      context.withRunAsNonRoot(true);
    }
    if (pod.getSeccompProfile() == null) {
      context.withNewSeccompProfile().withType("RuntimeDefault").endSeccompProfile();
    }
    return context.build();
  }
}
