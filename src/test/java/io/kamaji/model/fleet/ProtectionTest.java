package io.kamaji.model.fleet;

import static io.kamaji.model.fleet.Classes.tenantWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtectionTest {
  private static final String RECORDED =
      "metadata: {annotations: {kamaji.clastix.io/protections: 'Retain,Audit'}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {encryption: {enabled: true}} | {encryption: {enabled: false}}
          {audit: {}} | {audit: {enabled: false}}
          {networkPolicy: {enabled: true}} | {networkPolicy: {enabled: false}}
          {dataStoreDeletionPolicy: Retain} | {dataStoreDeletionPolicy: Delete}
          """)
  void aTenantsOwnLineCanBeDroppedOnlyIfItsClassGivesTheSame(String on, String off) {
    Protection.keep(tenantWith(on, "spec: " + on), tenantWith(on));
    Protection.keep(tenantWith(off, "spec: " + on), tenantWith(off, "spec: " + off));
    assertThatThrownBy(() -> Protection.keep(tenantWith(off, "spec: " + on), tenantWith(off)))
        .hasMessageContaining("cannot be left out");
  }

  @Test
  void theRecordOutlastsTheLossOfStatus() {
    TenantControlPlane restored = Manifests.resource("spec: {className: gold}", RECORDED);

    assertThat(Protection.toRecord(tenantWith("{dataStoreDeletionPolicy: Retain, audit: {}}")))
        .contains("Retain,Audit");
    assertThat(Protection.toRecord(restored)).isEmpty();
    assertThat(restored.retainsData()).isTrue();
    assertThatThrownBy(
            () -> Protection.keep(restored, tenantWith("{dataStoreDeletionPolicy: Retain}")))
        .hasMessageContaining("audit");
    assertThatThrownBy(
            () -> Protection.keep(restored, Manifests.resource("spec: {className: '', audit: {}}")))
        .hasMessageContaining("Retain");
  }

  @Test
  void dataIsRetainedUntilASpecSaysDelete() {
    assertThat(tenantWith("{dataStoreDeletionPolicy: Delete}", RECORDED).retainsData()).isTrue();
    assertThat(tenantWith("{}", RECORDED, "spec: {dataStoreDeletionPolicy: Delete}").retainsData())
        .isFalse();
    assertThat(Protection.toRecord(tenantWith("{}", RECORDED))).contains("Retain");
    assertThat(Protection.toRecord(tenantWith("{dataStoreDeletionPolicy: Delete}", RECORDED)))
        .contains("");
    assertThat(Protection.toRecord(Manifests.resource("spec: {dataStoreDeletionPolicy: Retain}")))
        .isEmpty();
  }
}
