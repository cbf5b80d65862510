package io.kamaji.model.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import java.util.stream.Stream;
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
    Protection.keep(bound(on, "spec: " + on), bound(on));
    Protection.keep(bound(off, "spec: " + on), bound(off, "spec: " + off));
    assertThatThrownBy(() -> Protection.keep(bound(off, "spec: " + on), bound(off)))
        .hasMessageContaining("cannot be left out");
  }

  @Test
  void theRecordOutlastsTheLossOfStatus() {
    TenantControlPlane restored = Manifests.resource("spec: {className: gold}", RECORDED);

    assertThat(Protection.toRecord(bound("{dataStoreDeletionPolicy: Retain, audit: {}}")))
        .contains("Retain,Audit");
    assertThat(Protection.toRecord(restored)).isEmpty();
    assertThat(restored.retainsData()).isTrue();
    assertThatThrownBy(() -> Protection.keep(restored, bound("{dataStoreDeletionPolicy: Retain}")))
        .hasMessageContaining("audit");
    assertThatThrownBy(
            () -> Protection.keep(restored, Manifests.resource("spec: {className: '', audit: {}}")))
        .hasMessageContaining("Retain");
  }

  @Test
  void dataIsRetainedUntilASpecSaysDelete() {
    assertThat(bound("{dataStoreDeletionPolicy: Delete}", RECORDED).retainsData()).isTrue();
    assertThat(bound("{}", RECORDED, "spec: {dataStoreDeletionPolicy: Delete}").retainsData())
        .isFalse();
    assertThat(Protection.toRecord(bound("{}", RECORDED))).contains("Retain");
    assertThat(Protection.toRecord(bound("{dataStoreDeletionPolicy: Delete}", RECORDED)))
        .contains("");
    assertThat(Protection.toRecord(Manifests.resource("spec: {dataStoreDeletionPolicy: Retain}")))
        .isEmpty();
  }

  private static TenantControlPlane bound(String template, String... edits) {
    return Manifests.resource(
            Stream.concat(Stream.of("spec: {className: gold}"), Stream.of(edits))
                .toArray(String[]::new))
        .with(
            ClassAccess.firstBinding(
                Classes.of("spec: {template: " + template + "}"), Manifests.NOW));
  }
}
