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
 * Defaults that pass the {@code restricted} level. They stand on our containers and not on the pod,
 * so that a user's own containers keep running as their images say.
 */
public final class RestrictedDefaults {
  private static final String UNPRIVILEGED_PORTS = "net.ipv4.ip_unprivileged_port_start";

  private RestrictedDefaults() {}

  static @Nullable PodSecurityContext pod(Tenant tenant) {
    PodSecurityContext given = tenant.deployment().podSecurityContext();
    if (tenant.adoption().keepsKamajisDefaults()) {
      return given;
    }
    PodSecurityContextBuilder context = new PodSecurityContextBuilder(given);
    // Unless the pod has a group, a claim, a file with mode 0400 and the tunnel's socket are one
    // user's.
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

  /** kine opens its socket to its own user alone, so it runs as the API server does. */
  public static @Nullable SecurityContext kine(Tenant tenant, @Nullable SecurityContext given) {
    Optional<SecurityContext> apiServers =
        Component.API_SERVER.in(tenant.deployment().containerSecurityContexts());
    if (given != null || apiServers.isEmpty()) {
      return sidecar(tenant, given);
    }
    SecurityContext context = apiServers.get();
    PodSecurityContext pod =
        requireNonNullElse(tenant.deployment().podSecurityContext(), new PodSecurityContext());
    // Left to their images, the API server would be root and kine would not.
    return context.getRunAsUser() == null && pod.getRunAsUser() == null
        ? context
            .edit()
            .withRunAsUser(
                Boolean.TRUE.equals(
                            context.getRunAsNonRoot() == null
                                ? pod.getRunAsNonRoot()
                                : context.getRunAsNonRoot())
                        || tenant.podIds().assigned()
                    ? tenant.podIds().user()
                    : 0)
            .build()
        : context;
  }

  private static @Nullable SecurityContext orRestricted(
      Tenant tenant, @Nullable SecurityContext given, boolean isApiServer) {
    if (given != null || tenant.adoption().keepsKamajisDefaults()) {
      return given;
    }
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
