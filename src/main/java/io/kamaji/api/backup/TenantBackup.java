package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** One backup of one tenant. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@Categories("kamaji")
@JsonClassDescription(
    "Writes a tenant's data at one revision, its keys and its spec to an encrypted archive, once."
        + " Deleting it leaves the archive.")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenant")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(
    name = "Keys",
    jsonPath = ".status.keys",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
public final class TenantBackup extends CustomResource<BackupSpec, BackupStatus>
    implements Namespaced {
  /** The label that names the schedule that made it. */
  public static final String SCHEDULE = "kamaji.clastix.io/schedule";

  public BackupStatus.Phase phase() {
    return getStatus() == null ? BackupStatus.Phase.Pending : getStatus().phase();
  }

  /** With a part of the UID, so that a later backup of the same name overwrites nothing. */
  public String archive() {
    return getSpec().tenant()
        + "/"
        + getMetadata().getName()
        + "-"
        + getMetadata().getUid().substring(0, 8);
  }
}
