package io.kamaji.model.capi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.capi.ControlPlaneSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.validation.Defaults;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fields of a TenantControlPlane that its KamajiControlPlane and Cluster decide. All others
 * belong to whoever sets them.
 */
public final class Mapping {
  private static final String CLASS = "className";
  static final String VERSION = "kubernetes.version";
  static final String NODE_PORTS = "controlPlane.service.allocateLoadBalancerNodePorts";
  static final String HEADLESS = "controlPlane.service.headless";
  static final String DNS = "networkProfile.dnsServiceIPs";

  private static final String PODS = "controlPlane.deployment.";
  private static final String SERVICE = "controlPlane.service.";
  private static final String NETWORK = "networkProfile.";
  private static final String CLUSTER = "clusterNetwork.";

  /** Fields that keep their value when their source is unset. Others return to their defaults. */
  private static final Set<String> KEPT =
      Set.of(
          CLASS,
          "dataStore",
          "dataStoreSchema",
          "dataStoreUsername",
          "dataStoreDeletionPolicy",
          "encryption",
          "networkPolicy",
          "audit",
          NETWORK + "port",
          NETWORK + "serviceCidrs",
          NETWORK + "podCidrs");

  /** The source of each field, as dotted paths below the two specs. */
  private static final Map<String, String> SOURCES = sources();

  private static final Pattern FIELD =
      Pattern.compile(
          SOURCES.keySet().stream()
              .sorted(Comparator.comparingInt(String::length).reversed())
              .map(Pattern::quote)
              .collect(Collectors.joining("|", "\\bspec\\.(", ")\\b")));

  private Mapping() {}

  /** The value of each mapped field. A missing node stands for the field's default. */
  static Map<String, JsonNode> fields(ControlPlaneEndpoints endpoints, boolean adoptedService) {
    ControlPlaneSpec spec = endpoints.spec();
    ObjectNode source = (ObjectNode) Json.tree(spec);
    endpoints
        .cluster()
        .network()
        .ifPresent(network -> source.set("clusterNetwork", Json.tree(network)));
    Map<String, JsonNode> fields = new TreeMap<>();
    SOURCES.forEach((field, from) -> fields.put(field, source.at(Json.pointer(from))));

    if (fields.get("addons.coreDNS") instanceof ObjectNode coreDns
        && coreDns.has("dnsServiceIPs")) {
      fields.put(DNS, coreDns.remove("dnsServiceIPs"));
    }
    Optional<KubernetesVersion> version = KubernetesVersion.parse(spec.version());
    fields.put(VERSION, Json.tree(version.map(KubernetesVersion::tag).orElse(spec.version())));
    fields.put(NETWORK + "certSANs", Json.tree(endpoints.certificateNames()));
    fields.put(NETWORK + "advertiseAddress", orMissing(endpoints.advertised()));
    fields.put(SERVICE + "loadBalancerIP", orMissing(endpoints.requested(adoptedService)));
    fields.put("controlPlane.ingress", orMissing(endpoints.ingress()));
    fields.put("controlPlane.gateway", orMissing(endpoints.gateway()));

    // An empty section must not turn off a protection that the tenant already has.
    Stream.of("encryption", "networkPolicy")
        .forEach(section -> fields.remove(section, Json.object()));
    // An empty className is not an absent one: it declines the default class.
    fields.replaceAll(
        (field, value) ->
            isBlank(value) && !field.equals(CLASS) ? MissingNode.getInstance() : value);
    // With a class, a value that equals the CRD's default counts as unset.
    boolean hasClass =
        spec.className() == null
            ? endpoints.tenant().flatMap(TenantControlPlane::className).isPresent()
            : !spec.className().isEmpty();
    if (hasClass && Defaults.hasPlainBalancer(fields::get)) {
      fields.put(SERVICE + "serviceType", MissingNode.getInstance());
    }
    fields
        .entrySet()
        .removeIf(field -> field.getValue().isMissingNode() && KEPT.contains(field.getKey()));
    return fields;
  }

  /** Rewrites a message about a TenantControlPlane to name the control plane's fields instead. */
  public static String reword(String message) {
    return FIELD
        .matcher(message)
        .replaceAll(
            match -> {
              String source = requireNonNull(SOURCES.get(match.group(1)));
              return (source.startsWith(CLUSTER) ? "the Cluster's spec." : "spec.") + source;
            });
  }

  /** The path in a control plane's spec that this field of a tenant is mapped from, if any. */
  public static Optional<String> sourceOf(String field) {
    return SOURCES.entrySet().stream()
        .filter(mapped -> (field + ".").startsWith(mapped.getKey() + "."))
        .map(mapped -> mapped.getValue() + field.substring(mapped.getKey().length()))
        .findFirst();
  }

  private static JsonNode orMissing(Optional<?> value) {
    return value.map(Json::tree).orElse(MissingNode.getInstance());
  }

  private static boolean isBlank(JsonNode value) {
    return (value.isTextual() && value.asText().isBlank()) || (value.isArray() && value.isEmpty());
  }

  private static Map<String, String> sources() {
    Map<String, String> sources = new HashMap<>();
    sources.put(NETWORK + "port", CLUSTER + "apiServerPort");
    sources.put(NETWORK + "serviceCidrs", CLUSTER + "services.cidrBlocks");
    sources.put(NETWORK + "podCidrs", CLUSTER + "pods.cidrBlocks");
    sources.put(NETWORK + "clusterDomain", CLUSTER + "serviceDomain");

    sources.put(VERSION, "version");
    sources.put("dataStore", "dataStoreName");
    for (String same :
        List.of(
            CLASS,
            "dataStoreSchema",
            "dataStoreUsername",
            "dataStoreOverrides",
            "dataStoreSelector",
            "dataStoreQuota",
            "dataStoreDeletionPolicy",
            "pki",
            "encryption",
            "oidc",
            "audit",
            "networkPolicy",
            "sleep",
            "metrics",
            "addons.manifests",
            "addons.coreDNS",
            "addons.kubeProxy",
            "addons.konnectivity")) {
      sources.put(same, same);
    }
    sources.put("kubernetes.admissionControllers", "admissionControllers");
    sources.put("kubernetes.kubelet", "kubelet");

    sources.put(PODS + "replicas", "replicas");
    sources.put(PODS + "registrySettings.registry", "registry");
    for (String component : List.of("apiServer", "controllerManager", "scheduler")) {
      sources.put(
          PODS + "registrySettings." + component + "Image", component + ".containerImageName");
      sources.put(PODS + "additionalVolumeMounts." + component, component + ".extraVolumeMounts");
      sources.put(PODS + "probes." + component, component + ".probes");
    }
    for (String container : List.of("apiServer", "controllerManager", "scheduler", "kine")) {
      sources.put(PODS + "extraArgs." + container, container + ".extraArgs");
      sources.put(PODS + "resources." + container, container + ".resources");
    }
    for (String same :
        List.of(
            "probes.liveness",
            "probes.readiness",
            "probes.startup",
            "nodeSelector",
            "runtimeClassName",
            "priorityClassName",
            "imagePullSecrets",
            "serviceAccountName",
            "additionalMetadata",
            "podAdditionalMetadata",
            "strategy",
            "affinity",
            "tolerations",
            "topologySpreadConstraints")) {
      sources.put(PODS + same, "deployment." + same);
    }
    for (String list : List.of("InitContainers", "Containers", "Volumes")) {
      sources.put(PODS + "additional" + list, "deployment.extra" + list);
    }

    sources.put(SERVICE + "serviceType", "network.serviceType");
    sources.put(NODE_PORTS, "network.allocateLoadBalancerNodePorts");
    sources.put(HEADLESS, "network.headless");
    sources.put(SERVICE + "additionalPorts", "network.additionalServicePorts");
    sources.put(SERVICE + "additionalMetadata.labels", "network.serviceLabels");
    sources.put(SERVICE + "additionalMetadata.annotations", "network.serviceAnnotations");
    sources.put(SERVICE + "loadBalancerIP", "network.serviceAddress");
    sources.put(NETWORK + "address", "network.serviceAddress");
    sources.put(NETWORK + "advertiseAddress", "network.advertiseAddress");
    sources.put(NETWORK + "certSANs", "network.certSANs");
    sources.put(DNS, "network.dnsServiceIPs");
    sources.put(NETWORK + "loadBalancerClass", "network.loadBalancerConfig.loadBalancerClass");
    sources.put(
        NETWORK + "loadBalancerSourceRanges",
        "network.loadBalancerConfig.loadBalancerSourceRanges");
    sources.put("controlPlane.sharedAddress", "network.sharedAddress");
    sources.put("controlPlane.ingress", "network.ingress");
    sources.put("controlPlane.gateway", "network.gateway");
    return Map.copyOf(sources);
  }
}
