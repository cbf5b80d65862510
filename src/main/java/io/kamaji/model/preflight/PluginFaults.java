package io.kamaji.model.preflight;

import io.kamaji.api.tenant.KubernetesSettings.AdmissionPlugin;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ComponentFlags;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Admission plugins with which the API server does not start. */
final class PluginFaults {
  private static final String PATH = "spec.kubernetes.admissionControllers: ";
  private static final String DISABLE = "--disable-admission-plugins";
  private static final String CONFIGURATION = "--admission-control-config-file";
  private static final Set<AdmissionPlugin> NEED_CONFIGURATION =
      Set.of(AdmissionPlugin.EventRateLimit, AdmissionPlugin.ImagePolicyWebhook);
  private static final Map<AdmissionPlugin, Integer> ADDED =
      Map.of(AdmissionPlugin.DenyServiceExternalIPs, 21, AdmissionPlugin.PodSecurity, 22);

  private PluginFaults() {}

  static Stream<String> of(Tenant tenant) {
    UserFlags flags = UserFlags.of(tenant, Component.API_SERVER);
    List<String> disabled = flags.entries(DISABLE).toList();
    return Stream.concat(
        ComponentFlags.admissionPlugins(tenant).stream()
            .flatMap(plugin -> fault(tenant, plugin, flags, disabled).stream())
            .map(cause -> PATH + cause),
        disabled.stream()
            .flatMap(plugin -> Removals.ofPlugin(plugin, tenant.version().minor()).stream())
            .map(cause -> flags.path() + ": in " + DISABLE + ", " + cause));
  }

  private static Optional<String> fault(
      Tenant tenant, AdmissionPlugin plugin, UserFlags flags, List<String> disabled) {
    int added = ADDED.getOrDefault(plugin, 0);
    if (tenant.version().minor() < added) {
      return Optional.of(plugin + " needs Kubernetes 1." + added);
    }
    if (plugin == AdmissionPlugin.AlwaysDeny) {
      return Optional.of(plugin + " denies the API server's own first writes, so it never starts");
    }
    if (NEED_CONFIGURATION.contains(plugin) && flags.value(CONFIGURATION).isEmpty()) {
      return Optional.of(plugin + " needs " + CONFIGURATION + " among the API server's extraArgs");
    }
    if (disabled.contains(plugin.name())) {
      return Optional.of(
          plugin
              + " is in this list, or in its default, and also in "
              + DISABLE
              + "; give the list without it");
    }
    return Removals.ofPlugin(plugin.name(), tenant.version().minor());
  }
}
