package io.kamaji.model.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TenantSelectionTest {
  private static final String PAUSED = "annotations: {kamaji.clastix.io/paused: ''}";
  private static final String DELETED = "deletionTimestamp: '2030-01-01T00:00:00Z'";
  private static final String OTHERS = "{tenantControlPlaneSelector: {matchLabels: {tier: tin}}}";
  private static final TenantControlPlane GOLD =
      Manifests.resource("{metadata: {labels: {tier: gold}}}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | false |      | {}
          true  | false |      | {namespaceSelector: {}, tenantControlPlaneSelector: {matchLabels: {tier: gold}}}
          false | true  |      | {tenantControlPlaneSelector: {matchLabels: {tier: tin}}}
          true  | false | prod | {namespaceSelector: {matchLabels: {env: prod}}}
          false | true  | test | {namespaceSelector: {matchLabels: {env: prod}}}
          false | false |      | {namespaceSelector: {matchLabels: {env: prod}}}
          false | false |      | {namespaceSelector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}
          false | true  | prod | {namespaceSelector: {matchLabels: {env: prod}}, tenantControlPlaneSelector: {matchLabels: {tier: tin}}}
          """)
  void bothSelectorsMustMatchAndAnUnseenNamespaceDecidesNothing(
      boolean included, boolean leftover, String env, String spec) {
    KubeconfigGenerator generator = Generators.withSpec(spec);
    Optional<Namespace> namespace =
        Optional.ofNullable(env)
            .map(
                value ->
                    Manifests.object(
                        "{apiVersion: v1, kind: Namespace, metadata: {labels: {env: "
                            + value
                            + "}}}",
                        Namespace.class));

    assertThat(TenantSelection.of(generator).includes(GOLD, namespace)).isEqualTo(included);
    assertThat(TenantSelection.isLeftover(Optional.of(generator), GOLD, namespace))
        .isEqualTo(leftover);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          operator: Equals, values: [a] | operator: must be In, NotIn, Exists or DoesNotExist, not "Equals"
          operator: NotIn               | values: must not be empty for NotIn
          operator: Exists, values: [a] | values: must be empty for Exists
          """)
  void aMistypedSelectorIsNamedAndDeletesNothing(String term, String message) {
    KubeconfigGenerator generator =
        Generators.withSpec(
            "{tenantControlPlaneSelector: {matchExpressions: [{key: tier, " + term + "}]}}");

    assertThatThrownBy(() -> TenantSelection.of(generator))
        .isInstanceOf(InvalidField.class)
        .hasMessage("spec.tenantControlPlaneSelector.matchExpressions[0]." + message);
    assertThat(isLeftover(generator, GOLD)).isFalse();
  }

  @Test
  void aGeneratorMayLackItsSpec() {
    assertThatThrownBy(() -> TenantSelection.of(Generators.of("{metadata: {name: ops}}")))
        .hasMessage("spec: is missing");
  }

  @Test
  void aTenantThatIsBeingDeletedGetsNothingNew() {
    TenantControlPlane going = Manifests.resource("{metadata: {" + DELETED + "}}");

    assertThat(TenantSelection.of(Generators.withSpec("{}")).includes(going, Optional.empty()))
        .isFalse();
  }

  @Test
  void aSecretGoesWithItsGenerator() {
    assertThat(isLeftover(null, GOLD)).isTrue();
    assertThat(isLeftover(Generators.of("{metadata: {" + DELETED + "}, spec: {}}"), GOLD)).isTrue();
  }

  @Test
  void aPauseOfEitherKeepsIt() {
    TenantControlPlane paused = Manifests.resource("{metadata: {" + PAUSED + "}}");

    assertThat(isLeftover(null, paused)).isFalse();
    assertThat(isLeftover(Generators.withSpec(OTHERS), paused)).isFalse();
    assertThat(
            isLeftover(Generators.of("{metadata: {" + PAUSED + "}, spec: " + OTHERS + "}"), GOLD))
        .isFalse();
  }

  private static boolean isLeftover(KubeconfigGenerator generator, TenantControlPlane tenant) {
    return TenantSelection.isLeftover(Optional.ofNullable(generator), tenant, Optional.empty());
  }
}
