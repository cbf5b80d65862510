package io.kamaji.model.fleet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {rollout: {afterStage: soon}} | spec.rollout.afterStage
          {rollout: {window: {start: "0 2 30 2 *", duration: 1h}}} | spec.rollout.window.start
          {rollout: {window: {start: "0 2 * * *", duration: 1h, timeZone: Mars}}} | spec.rollout.window.timeZone
          {namespaceSelector: {matchExpressions: [{key: a, operator: Near}]}} | spec.namespaceSelector
          {template: {patchReleases: ["1.34"]}} | spec.template.patchReleases
          {template: {patchReleases: [v1.34.3, 1.34.4]}} | spec.template.patchReleases
          {template: {backup: {schedule: often, location: a}}} | spec.template.backup.schedule
          {template: {sleep: {afterIdle: never}}} | spec.template.sleep.afterIdle
          """)
  void aRefusalNamesTheField(String spec, String field) {
    assertThatThrownBy(() -> ClassRules.check(Classes.of("spec: " + spec)))
        .hasMessageStartingWith(field);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {encryption: {enabled: true}} | {encryption: {enabled: false}}
          {audit: {}} | {audit: {enabled: false}}
          {backup: {schedule: "@daily", location: a}} | {backup: {schedule: "@daily", location: a, enabled: false}}
          {networkPolicy: {enabled: true}} | {networkPolicy: {enabled: false}}
          {dataStoreDeletionPolicy: Retain} | {dataStoreDeletionPolicy: Delete}
          """)
  void aProtectionEndsOnlyWhereTheClassSaysSo(String before, String ended) {
    String status = "status: {current: {id: a, template: %s}}".formatted(before);

    ClassRules.check(Classes.of(status, "spec: {template: " + ended + "}"));
    assertThatThrownBy(() -> ClassRules.check(Classes.of(status)))
        .hasMessageContaining("cannot be left out");
  }

  @Test
  void aClassDoesNotMoveTheAddressOfATenantWithNodes() {
    String nodes = "metadata: {annotations: {%s: v1.34.3}}".formatted(Annotations.OLDEST_KUBELET);
    Tenant after = SpecRules.validate(exposed("ClusterIP", "{}"));

    ClassRules.keepServiceType(exposed("LoadBalancer", "{}"), after);
    assertThatThrownBy(() -> ClassRules.keepServiceType(exposed("LoadBalancer", nodes), after))
        .hasMessageContaining("cut off the Nodes");
  }

  private static TenantControlPlane exposed(String type, String edit) {
    return Manifests.resource(edit, "spec: {className: gold, controlPlane: {service: null}}")
        .with(
            ClassAccess.firstBinding(
                Classes.of(Manifests.spec("template.controlPlane.service.serviceType", type)),
                Manifests.NOW));
  }
}
