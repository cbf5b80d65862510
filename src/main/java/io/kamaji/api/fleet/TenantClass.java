package io.kamaji.api.fleet;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Objects;

/** Settings that many tenants share. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@Plural("tenantclasses")
@Categories("kamaji")
@JsonClassDescription(
    "Settings that many tenants share, and how a change of them reaches those tenants.")
@AdditionalPrinterColumn(
    name = "Default",
    jsonPath = ".metadata.annotations.kamaji\\.clastix\\.io/is-default-class")
@AdditionalPrinterColumn(
    name = "Tenants",
    jsonPath = ".status.tenants",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Updated",
    jsonPath = ".status.updated",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Rollout",
    jsonPath = ".status.conditions[?(@.type==\"RolledOut\")].reason")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"RolledOut\")].message",
    priority = 1)
public final class TenantClass extends CustomResource<ClassSpec, ClassStatus> {
  public ClassStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), ClassStatus.EMPTY);
  }

  /** Whether the status is about the present spec. */
  public boolean wasObserved() {
    return Objects.equals(getMetadata().getGeneration(), statusOrEmpty().observedGeneration());
  }
}
