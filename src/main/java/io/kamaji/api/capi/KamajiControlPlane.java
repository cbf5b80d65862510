package io.kamaji.api.capi;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The control plane of a Cluster API Cluster. Both served versions have this one schema. */
@Group(ClusterApi.CONTROL_PLANE_GROUP)
@Version("v1alpha2")
@ShortNames("ktcp")
@Categories({"cluster-api", "kamaji"})
@JsonClassDescription("The control plane of a Cluster API Cluster, run as a TenantControlPlane.")
@AdditionalPrinterColumn(name = "Version", jsonPath = ".spec.version")
@AdditionalPrinterColumn(
    name = "Initialized",
    jsonPath = ".status.initialization.controlPlaneInitialized",
    type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.ready",
    type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Available\")].message",
    priority = 1)
public final class KamajiControlPlane extends CustomResource<ControlPlaneSpec, ControlPlaneStatus>
    implements Namespaced {
  private @Nullable String unreadableSpec;

  /** Why the spec could not be read; the spec is then null. */
  public Optional<String> unreadableSpec() {
    return Optional.ofNullable(unreadableSpec);
  }

  public ControlPlaneStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), ControlPlaneStatus.EMPTY);
  }

  public Optional<Placement.Remote> remote() {
    return Optional.ofNullable(getSpec())
        .map(ControlPlaneSpec::deployment)
        .map(Placement::externalClusterReference);
  }

  @JsonSetter("spec")
  void readSpec(JsonNode tree) {
    try {
      setSpec(Json.read(tree, ControlPlaneSpec.class));
    } catch (IllegalArgumentException e) {
      unreadableSpec = "spec." + e.getMessage();
    }
  }
}
