package io.kamaji.api.backup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** Storage that an administrator offers to some namespaces. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@Categories("kamaji")
@JsonClassDescription("A bucket for backups, and the namespaces that may use it.")
@AdditionalPrinterColumn(name = "Endpoint", jsonPath = ".spec.s3.endpoint")
@AdditionalPrinterColumn(name = "Bucket", jsonPath = ".spec.s3.bucket")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].message")
public final class BackupLocation extends CustomResource<LocationSpec, LocationStatus> {
  public LocationStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), LocationStatus.EMPTY);
  }
}
