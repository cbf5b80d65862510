package io.kamaji.it.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Locale;

/** CRDs with the names of other projects' CRDs, and little schema. */
public final class StandInCrds {
  public static final String CLUSTERS = "clusters.cluster.x-k8s.io";
  public static final String INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io";
  public static final String ANYTHING =
      "{type: object, x-kubernetes-preserve-unknown-fields: true}";
  public static final String OLD_CONTRACT = "{cluster.x-k8s.io/v1beta1: v1beta1}";

  private StandInCrds() {}

  /** As Cluster API 1.11 and later serve them. */
  public static void installClusters() {
    // With no conversion, the old version shows nothing, so that reading it would be noticed.
    install(
        "cluster.x-k8s.io",
        "Cluster",
        "{}",
        version("v1beta1", false, "{type: object}"),
        version("v1beta2", true, ANYTHING));
  }

  /** As after an upgrade to it, when reading the new version takes a conversion. */
  public static void installClustersStoredAsOld() {
    install(
        "cluster.x-k8s.io",
        "Cluster",
        "{}",
        version("v1beta1", true, ANYTHING),
        version("v1beta2", false, ANYTHING));
  }

  public static void installOldClusters() {
    install("cluster.x-k8s.io", "Cluster", "{}", version("v1beta1", true, ANYTHING));
  }

  /** The version that the server prefers, v1, fulfils no contract and keeps no field. */
  public static void installInfrastructure(String kind, String labels, String schema) {
    install(
        INFRASTRUCTURE,
        kind,
        labels,
        version("v1", false, "{type: object}"),
        version("v1beta1", true, schema),
        version("v1beta2", false, schema));
  }

  public static void installPodMonitors() {
    install("monitoring.coreos.com", "PodMonitor", "{}", version("v1", true, ANYTHING));
  }

  public static void installGatewayApi(String plural, String kind) {
    installGatewayApi(plural, kind, "v1");
  }

  /** The first of the versions is the stored one. */
  public static void installGatewayApi(String plural, String kind, String... versions) {
    JsonNode crd =
        Manifests.yaml(
            TestHost.read(Path.of("src/test/resources/it/gateway-crd.yaml"))
                .replace("PLURAL", plural)
                .replace("KIND", kind));
    ArrayNode listed = crd.withArray("/spec/versions");
    ObjectNode template = (ObjectNode) listed.remove(0);
    for (String version : versions) {
      listed.add(template.deepCopy().put("name", version).put("storage", listed.isEmpty()));
    }
    Crds.install(ApiServer.HTTP, crd);
  }

  public static void removeGatewayApi() {
    Crds.remove("tlsroutes.gateway.networking.k8s.io");
    Crds.remove("gateways.gateway.networking.k8s.io");
  }

  public static String plural(String kind) {
    return kind.toLowerCase(Locale.ROOT) + "s";
  }

  private static String version(String name, boolean storage, String schema) {
    return """
    {name: %s, served: true, storage: %s, subresources: {status: {}}, schema: {openAPIV3Schema: %s}}
    """
        .formatted(name, storage, schema);
  }

  private static void install(String group, String kind, String labels, String... versions) {
    JsonNode crd =
        Manifests.yaml(
            """
            metadata: {name: %2$s.%1$s, labels: %4$s}
            spec: {group: %1$s, scope: Namespaced, names: {plural: %2$s, kind: %3$s}, versions: [%5$s]}
            """
                .formatted(
                    group,
                    plural(kind),
                    kind,
                    labels,
                    String.join(",", versions).replace('\n', ' ')));
    Crds.install(ApiServer.HTTP, crd);
  }
}
