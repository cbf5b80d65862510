package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.api.Annotations;
import io.kamaji.json.Unreadable;
import java.util.Optional;
import java.util.regex.Pattern;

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
    implements Namespaced, Unreadable.KeepsOtherFields {
  /** The label that names the schedule which created a backup. */
  public static final String SCHEDULE = "kamaji.clastix.io/schedule";

  /** The annotation that names the archive, because a backup of this object drops its status. */
  public static final String WRITTEN = "kamaji.clastix.io/archive";

  /** The archive that this object wrote, possibly before it was restored under another UID. */
  public Optional<String> written() {
    return Annotations.on(this, WRITTEN).filter(this::couldHaveWritten);
  }

  public BackupStatus.Phase phase() {
    return getStatus() == null ? BackupStatus.Phase.Pending : getStatus().phase();
  }

  /** The archive that this backup has written or found; otherwise the one that it will write. */
  public String archive() {
    return Optional.ofNullable(getStatus())
        .map(BackupStatus::archive)
        .filter(this::couldHaveWritten)
        .orElseGet(() -> archiveStem() + getMetadata().getUid().substring(0, 8));
  }

  /** The start of the archive's name. Part of the UID follows, so no two writers share a name. */
  public String archiveStem() {
    return getSpec().tenant() + "/" + getMetadata().getName() + "-";
  }

  /** Whether this backup, under any UID, would give its archive that name. */
  public boolean couldHaveWritten(String archive) {
    return archive.matches(Pattern.quote(archiveStem()) + "[0-9a-f]{8}");
  }
}
