package io.kamaji.api.tenant;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonGetter;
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
import io.kamaji.api.Annotations;
import io.kamaji.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes control plane that runs as pods in the management cluster. For a tenant of a class,
 * {@link #getSpec} includes what the class gives it, while only {@link #writtenSpec} is ever sent
 * to an API server.
 */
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
@AdditionalPrinterColumn(name = "Class", jsonPath = ".spec.className", priority = 1)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].message",
    priority = 1)
public final class TenantControlPlane extends CustomResource<TenantSpec, TenantStatus>
    implements Namespaced {
  private @Nullable String unreadableSpec;
  private boolean unreadableSpecRetains;

  /** Set only for a tenant of a class. */
  private @Nullable TenantSpec withoutClass;

  /** The spec as its author wrote it. With a class, it may lack a {@code serviceType}. */
  @JsonGetter("spec")
  public TenantSpec writtenSpec() {
    return withoutClass != null ? withoutClass : getSpec();
  }

  public Optional<String> className() {
    return Optional.ofNullable(getSpec())
        .map(TenantSpec::className)
        .filter(name -> !name.isEmpty());
  }

  /** What a class has given the tenant. After an edit of className, it is still the former one. */
  public Optional<TenantStatus.ClassBinding> binding() {
    return className().map(unused -> statusOrEmpty().tenantClass());
  }

  /** Whether the spec lacks what its class is to give it, so that nothing may be built from it. */
  public boolean awaitsClass() {
    return !className().equals(binding().map(TenantStatus.ClassBinding::name));
  }

  /** A copy with another binding, which shares this one's metadata. */
  public TenantControlPlane with(TenantStatus.ClassBinding binding) {
    TenantControlPlane copy = new TenantControlPlane();
    copy.setMetadata(getMetadata());
    copy.setStatus(statusOrEmpty().withClass(binding));
    copy.specify(writtenSpec());
    return copy;
  }

  /** Sets the spec as its author wrote it. */
  public void specify(@Nullable TenantSpec written) {
    setSpec(written);
    withoutClass = className().map(unused -> written).orElse(null);
    applyClass();
  }

  @Override
  public void setStatus(@Nullable TenantStatus status) {
    super.setStatus(status);
    applyClass();
  }

  private void applyClass() {
    if (withoutClass != null) {
      setSpec(
          EffectiveSpec.of(
              withoutClass,
              binding().map(TenantStatus.ClassBinding::template).orElse(ClassTemplate.EMPTY)));
    }
  }

  /** Whether an API server has served it, and the operator has written what belongs inside. */
  public boolean wasConfigured() {
    return statusOrEmpty().kubeadmPhase() != null
        || Annotations.isTrue(this, Annotations.CONFIGURED);
  }

  /** Why the spec could not be read; the spec is then null. */
  public Optional<String> unreadableSpec() {
    return Optional.ofNullable(unreadableSpec);
  }

  /**
   * Whether the deletion policy is or may be Retain, even if the rest of the spec is unreadable.
   */
  public boolean retainsData() {
    if (getSpec() == null) {
      return unreadableSpecRetains;
    }
    // The record outlasts a status that a backup has dropped, and an edit during the deletion.
    boolean recorded =
        Annotations.on(this, Annotations.PROTECTIONS)
            .orElse("")
            .contains(TenantSpec.DeletionPolicy.Retain.name());
    return getSpec().dataStoreDeletionPolicy() == TenantSpec.DeletionPolicy.Retain
        || (recorded && writtenSpec().dataStoreDeletionPolicy() == null);
  }

  public TenantStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), TenantStatus.EMPTY);
  }

  // A watch stops at the first object that it cannot read, and one tenant must not stop the rest.
  @JsonSetter("spec")
  void readSpec(JsonNode tree) {
    try {
      specify(Json.read(tree, TenantSpec.class));
    } catch (IllegalArgumentException e) {
      unreadableSpec = "spec." + e.getMessage();
      String policy = tree.path("dataStoreDeletionPolicy").asText();
      unreadableSpecRetains =
          policy.equals(TenantSpec.DeletionPolicy.Retain.name())
              || (policy.isEmpty() && !tree.path("className").asText().isEmpty());
    }
  }
}
