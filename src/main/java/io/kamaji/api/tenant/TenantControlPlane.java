package io.kamaji.api.tenant;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Kubernetes control plane that runs as pods in the management cluster. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
// Without @Plural, the constructor derives the plural with a dozen regexes for every instance.
@Plural("tenantcontrolplanes")
@ShortNames("tcp")
@Categories("kamaji")
@JsonClassDescription(
    "A Kubernetes control plane that runs as pods in this cluster and that workers join from"
        + " anywhere.")
@AdditionalPrinterColumn(name = "Version", jsonPath = ".spec.kubernetes.version")
@AdditionalPrinterColumn(
    name = "Installed Version",
    jsonPath = ".status.kubernetesResources.version.version")
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.kubernetesResources.version.status")
@AdditionalPrinterColumn(name = "Control-Plane endpoint", jsonPath = ".status.controlPlaneEndpoint")
@AdditionalPrinterColumn(name = "Kubeconfig", jsonPath = ".status.kubeconfig.admin.secretName")
@AdditionalPrinterColumn(name = "Datastore", jsonPath = ".status.storage.dataStoreName")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].message",
    priority = 1)
public final class TenantControlPlane extends CustomResource<TenantSpec, TenantStatus>
    implements Namespaced {
  private @Nullable String unreadableSpec;
  private boolean unreadableSpecRetains;

  /** Why the spec could not be read; the spec is then null. */
  public Optional<String> unreadableSpec() {
    return Optional.ofNullable(unreadableSpec);
  }

  /** Whether the deletion policy is Retain, even if the rest of the spec is unreadable. */
  public boolean retainsData() {
    return getSpec() == null
        ? unreadableSpecRetains
        : getSpec().dataStoreDeletionPolicy() == TenantSpec.DeletionPolicy.Retain;
  }

  public TenantStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), TenantStatus.EMPTY);
  }

  // A watch stops at the first object that it cannot read, and one tenant must not stop the rest.
  @JsonSetter("spec")
  void readSpec(JsonNode tree) {
    try {
      setSpec(Json.read(tree, TenantSpec.class));
    } catch (IllegalArgumentException e) {
      unreadableSpec = "spec." + e.getMessage();
      unreadableSpecRetains =
          tree.path("dataStoreDeletionPolicy")
              .asText()
              .equals(TenantSpec.DeletionPolicy.Retain.name());
    }
  }
}
