package io.kamaji.api.datastore;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Optional;

/** A store that many tenants share. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@JsonClassDescription(
    "A store that holds the data of many tenants, each under its own schema and user.")
@AdditionalPrinterColumn(name = "Driver", jsonPath = ".spec.driver")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.ready",
    type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(
    name = "Tenants",
    jsonPath = ".status.summary.tenants",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Size", jsonPath = ".status.summary.size")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Problem",
    jsonPath = ".status.conditions[?(@.status==\"False\")].reason")
@AdditionalPrinterColumn(
    name = "Reachable",
    jsonPath = ".status.conditions[?(@.type==\"kamaji.clastix.io/DataStoreReachable\")].status",
    priority = 1)
public final class DataStore extends CustomResource<DataStoreSpec, DataStoreStatus> {
  public List<Condition> conditions() {
    return statusOrEmpty().conditions();
  }

  public DataStoreStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), DataStoreStatus.EMPTY);
  }

  /** The bytes that one tenant may store here. */
  public Optional<Long> tenantCeiling() {
    return Optional.ofNullable(statusOrEmpty().tenantCeiling());
  }

  /** The fence that the store has on this tenant now. */
  public Optional<Restriction> fenceOn(HasMetadata tenant) {
    String key = tenant.getMetadata().getNamespace() + "/" + tenant.getMetadata().getName();
    return statusOrEmpty().restrictions().stream()
        .filter(restriction -> restriction.fenced() && restriction.tenant().equals(key))
        .findFirst();
  }

  public Optional<DrainSpec> drain() {
    return Optional.ofNullable(getSpec()).map(DataStoreSpec::drain);
  }
}
