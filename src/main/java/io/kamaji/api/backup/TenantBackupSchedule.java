package io.kamaji.api.backup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.Unreadable;

/** Recurring backups of one tenant. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@Categories("kamaji")
@JsonClassDescription(
    "Creates TenantBackups at set times, and deletes old ones. Deleting it leaves its backups.")
@ValidationRule(
    value = "size(self.metadata.name) <= 63",
    message = "the name is a label of the backups, so it has at most 63 characters")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenant")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".spec.schedule")
@AdditionalPrinterColumn(
    name = "Last completed",
    jsonPath = ".status.lastCompleted",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].message")
public final class TenantBackupSchedule extends CustomResource<ScheduleSpec, ScheduleStatus>
    implements Namespaced, Unreadable.KeepsOtherFields {
  public ScheduleStatus statusOrEmpty() {
    return requireNonNullElse(getStatus(), ScheduleStatus.EMPTY);
  }
}
