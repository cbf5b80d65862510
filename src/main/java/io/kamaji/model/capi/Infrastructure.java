package io.kamaji.model.capi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.config.ProviderSettings;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.HostPort;
import java.util.Map;
import java.util.Optional;

/** How each kind of infrastructure cluster is given the control plane's endpoint. */
public record Infrastructure(Cluster.Reference reference, Action action) {
  public enum Action {
    SET,
    /** Also marks it as provisioned, because no other controller does. */
    SET_AND_PROVISION,
    CHECK,
    SET_OR_CHECK,
    OPENSTACK
  }

  public static final Map<String, Action> KINDS =
      Map.ofEntries(
          Map.entry("AWSCluster", Action.SET),
          Map.entry("AzureCluster", Action.SET),
          Map.entry("HetznerCluster", Action.SET),
          Map.entry("IonosCloudCluster", Action.SET),
          Map.entry("KubevirtCluster", Action.SET_AND_PROVISION),
          Map.entry("NutanixCluster", Action.SET_AND_PROVISION),
          Map.entry("PacketCluster", Action.SET_AND_PROVISION),
          Map.entry("Metal3Cluster", Action.CHECK),
          Map.entry("MetalStackCluster", Action.CHECK),
          Map.entry("ProxmoxCluster", Action.SET_OR_CHECK),
          Map.entry("TinkerbellCluster", Action.SET_OR_CHECK),
          Map.entry("VSphereCluster", Action.SET_OR_CHECK),
          Map.entry("OpenStackCluster", Action.OPENSTACK));

  private static final String HOST = "/spec/controlPlaneEndpoint/host";
  private static final String PORT = "/spec/controlPlaneEndpoint/port";

  /** Empty if the Cluster's infrastructure needs no endpoint from us. */
  public static Optional<Infrastructure> of(Cluster cluster, ProviderSettings settings) {
    Cluster.Reference reference = cluster.infrastructure().orElse(null);
    if (reference == null
        || !reference.group().equals(ClusterApi.INFRASTRUCTURE_GROUP)
        || settings.has(ProviderSettings.Gate.SkipInfraClusterPatch)) {
      return Optional.empty();
    }
    String kind = reference.kind();
    return KINDS.containsKey(kind) || settings.dynamicKinds().contains(kind)
        ? Optional.of(new Infrastructure(reference, KINDS.getOrDefault(kind, Action.SET)))
        : Optional.empty();
  }

  public static Verdict notRequired(Cluster cluster, ProviderSettings settings) {
    String message;
    if (cluster.infrastructure().isEmpty()) {
      message = "The Cluster has no infrastructureRef.";
    } else if (settings.has(ProviderSettings.Gate.SkipInfraClusterPatch)) {
      message = "The feature gate SkipInfraClusterPatch is on.";
    } else {
      message =
          "Kind %s is not told the endpoint. If it needs it, name it in --dynamic-infrastructure-clusters."
              .formatted(cluster.infrastructure().get().kind());
    }
    return Verdict.yes("NotRequired", message);
  }

  /** The version that a CRD's label names for a contract; of several, the last is the newest. */
  public static Optional<String> versionFor(String contract, CustomResourceDefinition crd) {
    return Optional.ofNullable(crd.getMetadata().getLabels().get(contract))
        .map(versions -> versions.substring(versions.lastIndexOf('_') + 1));
  }

  public String title() {
    return reference.kind() + " " + reference.name();
  }

  /** The merge patch for the spec. Throws {@link Blocked} if the user must fix its endpoint. */
  public ObjectNode specPatch(JsonNode live, HostPort endpoint) {
    if (action == Action.OPENSTACK) {
      boolean nested = live.path("apiVersion").asText().endsWith("/v1beta2");
      String ip = nested ? "/spec/apiServer/fixedIP" : "/spec/apiServerFixedIP";
      String port = nested ? "/spec/apiServer/port" : "/spec/apiServerPort";
      return lacking(live, Map.of(ip, endpoint.host(), port, endpoint.port()));
    }
    ObjectNode patch = lacking(live, Map.of(HOST, endpoint.host(), PORT, endpoint.port()));
    String host = live.at(HOST).asText();
    if (!patch.isEmpty()
        && (action == Action.CHECK || (action == Action.SET_OR_CHECK && !host.isEmpty()))) {
      throw new Blocked(
          "EndpointMismatch",
          "The spec.controlPlaneEndpoint of %s is %s, but the control plane's is %s. Make them the same."
              .formatted(
                  title(),
                  host.isEmpty() ? "empty" : new HostPort(host, live.at(PORT).asInt()),
                  endpoint));
    }
    return patch;
  }

  public ObjectNode statusPatch(JsonNode live, boolean newContract) {
    return action == Action.SET_AND_PROVISION
        ? lacking(
            live,
            Map.of(newContract ? "/status/initialization/provisioned" : "/status/ready", true))
        : Json.object();
  }

  private static ObjectNode lacking(JsonNode live, Map<String, ?> values) {
    ObjectNode patch = Json.object();
    values.forEach(
        (pointer, value) -> {
          if (!live.at(pointer).asText().equals(value.toString())) {
            MergePatch.put(patch, pointer, Json.tree(value));
          }
        });
    return patch;
  }
}
