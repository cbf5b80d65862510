package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.value.GuestPlan;
import java.util.List;

/** A ConfigMap that is written after a migration, to prove that the new store accepts writes. */
public final class MigrationRecord {
  private MigrationRecord() {}

  public static GuestPlan plan(MigrationStatus migration) {
    ConfigMap written =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(GuestObjects.KUBE_SYSTEM)
            .withName("kamaji-migration")
            .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
            .endMetadata()
            .addToData("startedOnNewStore", migration.since())
            .build();
    return new GuestPlan(List.of(GuestPlan.Item.of("migrate", written)), List.of());
  }
}
