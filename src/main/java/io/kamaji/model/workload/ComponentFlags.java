package io.kamaji.model.workload;

import io.kamaji.api.datastore.DriverCapabilities;
import io.kamaji.api.tenant.KubernetesSettings;
import io.kamaji.api.tenant.KubernetesSettings.AdmissionPlugin;
import io.kamaji.api.tenant.Oidc;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command lines of the three components, derived from the spec alone. */
public final class ComponentFlags {
  public static final String PKI = "/etc/kubernetes/pki";

  /** Independent of the cluster domain, because changing it would invalidate issued tokens. */
  static final String SERVICE_ACCOUNT_ISSUER = "https://kubernetes.default.svc.cluster.local";

  private static final int WATCH_GRACE_PERIOD_SINCE = 27;

  private ComponentFlags() {}

  /** Refuses a flag of the user's own that would contradict a typed field. */
  public static void refuseBeside(Tenant tenant, String field, Predicate<String> clashes) {
    for (String arg : extraArgs(tenant, Component.API_SERVER)) {
      String flag = Flags.nameOf(arg);
      if (clashes.test(flag)) {
        throw new InvalidField(
            field, "cannot be used with " + flag + " in the API server's extraArgs");
      }
    }
  }

  public static boolean isGivenToApiServer(Tenant tenant, String flag) {
    return Component.API_SERVER.hasExtraArg(tenant.deployment(), flag);
  }

  /**
   * The spec's admission plugins, plus NodeRestriction unless the user disables it by name. Without
   * it, one worker's credentials reach every Node and Secret.
   */
  public static List<AdmissionPlugin> admissionPlugins(Tenant tenant) {
    List<AdmissionPlugin> listed = tenant.spec().kubernetes().admissionControllers();
    if (tenant.adoption().keepsKamajisDefaults()) {
      return listed;
    }
    AdmissionPlugin restriction = AdmissionPlugin.NodeRestriction;
    boolean disabled =
        Flags.entriesOf("--disable-admission-plugins", extraArgs(tenant, Component.API_SERVER))
            .anyMatch(restriction.name()::equals);
    // The API server refuses to start with a plugin in both flags.
    return Stream.concat(listed.stream(), Stream.of(restriction))
        .distinct()
        .filter(plugin -> !(disabled && plugin == restriction))
        .toList();
  }

  public static List<String> of(Tenant tenant, Component component, PodInputs inputs) {
    Oidc oidc = tenant.spec().oidc();
    List<String> extraArgs = extraArgs(tenant, component);
    List<String> args = new ArrayList<>(operatorFlags(tenant, component, inputs).with(extraArgs));
    if (component == Component.API_SERVER) {
      FeatureGates.flag(tenant, inputs.store(), extraArgs)
          .ifPresent(gates -> args.add(sortedPlace(args, gates), gates));
      if (oidc != null) {
        args.addAll(OidcFlags.of(oidc));
      }
    }
    return args;
  }

  private static int sortedPlace(List<String> args, String flag) {
    return (int) args.stream().takeWhile(arg -> arg.compareTo(flag) < 0).count();
  }

  /** The names of the user's flags that are dropped in favour of the operator's. */
  public static List<String> ignored(Tenant tenant, Component component) {
    return operatorFlags(tenant, component, PodInputs.blank(DriverCapabilities.DEFAULT_DRIVER))
        .ignored(extraArgs(tenant, component));
  }

  private static List<String> extraArgs(Tenant tenant, Component component) {
    return component.extraArgs(tenant.deployment());
  }

  private static Flags operatorFlags(Tenant tenant, Component component, PodInputs inputs) {
    return switch (component) {
      case API_SERVER ->
          new Flags(apiServerDefaults(tenant, inputs), apiServerWiring(tenant, inputs));
      case SCHEDULER -> new Flags(schedulerDefaults(tenant), apiClient("scheduler.conf"));
      case CONTROLLER_MANAGER -> new Flags(controllerManager(tenant, inputs), Map.of());
    };
  }

  private static Map<String, String> apiServerDefaults(Tenant tenant, PodInputs inputs) {
    Map<String, String> flags = new HashMap<>();
    flags.put("--allow-privileged", "true");
    flags.put("--authorization-mode", "Node,RBAC");
    flags.put("--enable-bootstrap-token-auth", "true");
    flags.put("--requestheader-extra-headers-prefix", "X-Remote-Extra-");
    flags.put("--requestheader-group-headers", "X-Remote-Group");
    flags.put("--requestheader-username-headers", "X-Remote-User");
    flags.put("--service-account-issuer", SERVICE_ACCOUNT_ISSUER);
    // Connections keep arriving until every node's kube-proxy has dropped the pod.
    flags.put("--shutdown-delay-duration", "3s");
    if (tenant.version().minor() >= WATCH_GRACE_PERIOD_SINCE) {
      // Without this, a stopping API server serves its watches until it is killed, which slows
      // every rollout.
      flags.put("--shutdown-watch-termination-grace-period", "2s");
    }
    if (tenant.hasSharedAddress()) {
      // By default this has the advertised address, which no client can reach.
      Endpoint.hostname(tenant)
          .ifPresent(
              entry -> flags.put("--service-account-jwks-uri", entry.url() + "/openid/v1/jwks"));
    }
    flags.putAll(AdvertisedIp.nameFlags(inputs.advertiseAddress()));
    if (EndpointReconciler.of(tenant) == EndpointReconciler.OPERATOR) {
      flags.put(EndpointReconciler.FLAG, EndpointReconciler.NONE);
    }
    if (tenant.spec().auditLog().isPresent()) {
      flags.put("--audit-log-path", "-");
      flags.put(AuditPolicy.FLAG, ApiServerFiles.AUDIT_POLICY.path());
    }
    // The API server refuses to start with both.
    if (isGivenToApiServer(tenant, "--authorization-config")) {
      flags.remove("--authorization-mode");
    }
    return flags;
  }

  private static Map<String, String> apiServerWiring(Tenant tenant, PodInputs inputs) {
    KubernetesSettings kubernetes = tenant.spec().kubernetes();
    Map<String, String> flags = new HashMap<>();
    flags.put(AdvertisedIp.FLAG, AdvertisedIp.flagValue(inputs.advertiseAddress()));
    if (tenant.konnectivity().isPresent()) {
      flags.put("--egress-selector-config-file", KonnectivityServer.EGRESS_FILE);
    }
    flags.put("--client-ca-file", PKI + "/ca.crt");
    flags.put("--enable-admission-plugins", joined(admissionPlugins(tenant), Enum::name));
    flags.putAll(inputs.store().apiServerFlags());
    if (inputs.encryption().entry().isPresent()) {
      flags.put(EncryptionSecret.FLAG, EncryptionSecret.PATH);
    }
    flags.put("--kubelet-client-certificate", PKI + "/apiserver-kubelet-client.crt");
    flags.put("--kubelet-client-key", PKI + "/apiserver-kubelet-client.key");
    flags.put(
        "--kubelet-preferred-address-types",
        joined(kubernetes.kubelet().preferredAddressTypes(), Enum::name));
    flags.put("--proxy-client-cert-file", PKI + "/front-proxy-client.crt");
    flags.put("--proxy-client-key-file", PKI + "/front-proxy-client.key");
    flags.put("--requestheader-allowed-names", "front-proxy-client");
    flags.put("--requestheader-client-ca-file", PKI + "/front-proxy-ca.crt");
    flags.put("--secure-port", String.valueOf(tenant.port()));
    flags.put("--service-account-key-file", PKI + "/sa.pub");
    flags.put("--service-account-signing-key-file", PKI + "/sa.key");
    flags.put("--service-cluster-ip-range", tenant.networks().serviceRanges());
    flags.put("--tls-cert-file", PKI + "/apiserver.crt");
    flags.put("--tls-private-key-file", PKI + "/apiserver.key");
    return flags;
  }

  private static Map<String, String> schedulerDefaults(Tenant tenant) {
    Map<String, String> flags =
        new HashMap<>(new LeaderElection(tenant, Component.SCHEDULER).flags());
    flags.putAll(Scraping.flags(tenant));
    return flags;
  }

  private static Map<String, String> controllerManager(Tenant tenant, PodInputs inputs) {
    Map<String, String> flags = new HashMap<>(apiClient("controller-manager.conf"));
    flags.putAll(new LeaderElection(tenant, Component.CONTROLLER_MANAGER).flags());
    flags.putAll(Scraping.flags(tenant));
    flags.put("--allocate-node-cidrs", "true");
    flags.put("--client-ca-file", PKI + "/ca.crt");
    flags.put("--cluster-cidr", tenant.networks().podRanges());
    flags.put("--cluster-name", tenant.name());
    flags.put("--cluster-signing-cert-file", PKI + "/" + inputs.signingCertificate());
    flags.put("--cluster-signing-key-file", PKI + "/ca.key");
    flags.put("--controllers", "*,bootstrapsigner,tokencleaner");
    flags.put("--requestheader-client-ca-file", PKI + "/front-proxy-ca.crt");
    flags.put("--root-ca-file", PKI + "/ca.crt");
    flags.put("--service-account-private-key-file", PKI + "/sa.key");
    flags.put("--service-cluster-ip-range", tenant.networks().serviceRanges());
    flags.put("--use-service-account-credentials", "true");
    return flags;
  }

  private static Map<String, String> apiClient(String kubeconfig) {
    String path = "/etc/kubernetes/" + kubeconfig;
    return Map.ofEntries(
        Map.entry("--kubeconfig", path),
        Map.entry("--authentication-kubeconfig", path),
        Map.entry("--authorization-kubeconfig", path),
        Map.entry("--bind-address", "0.0.0.0"),
        Map.entry("--leader-elect", "true"));
  }

  private static <T> String joined(List<T> values, Function<T, String> text) {
    return values.stream().map(text).collect(Collectors.joining(","));
  }
}
