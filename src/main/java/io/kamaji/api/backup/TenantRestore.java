package io.kamaji.api.backup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.Unreadable;

/** One restore of one tenant. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@Categories("kamaji")
@JsonClassDescription("Checks an archive, then puts it into a tenant of this namespace, once.")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenant")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
public final class TenantRestore extends CustomResource<RestoreSpec, RestoreStatus>
    implements Namespaced, Unreadable.KeepsOtherFields {
  public RestoreStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), RestoreStatus.EMPTY);
  }

  /** The value of the annotation with which this restore keeps the tenant's pods stopped. */
  public String hold() {
    return getMetadata().getName() + "/" + getMetadata().getUid();
  }

  /** The namespace of the key, the TenantBackup and the archive's folder. */
  public String sourceNamespace() {
    return requireNonNullElse(getSpec().fromNamespace(), getMetadata().getNamespace());
  }

  public boolean crossesNamespaces() {
    return !sourceNamespace().equals(getMetadata().getNamespace());
  }

  /**
   * The annotation on the key's Secret that lets this restore read from another namespace. It names
   * the restore's UID, because a restore's name could be reused for another archive.
   */
  public String consent() {
    return "copy.kamaji.clastix.io/" + getMetadata().getUid();
  }
}
