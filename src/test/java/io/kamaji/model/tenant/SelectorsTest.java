package io.kamaji.model.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.model.Manifests;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | {}
          true  | {matchLabels: {tier: gold}}
          true  | {matchLabels: {tier: gold, blank: ""}}
          false | {matchLabels: {tier: gold, zone: a}}
          false | {matchLabels: {tier: tin}}
          false | {matchLabels: {zone: ""}}
          true  | {matchExpressions: [{key: tier, operator: In, values: [tin, gold]}]}
          false | {matchExpressions: [{key: tier, operator: In, values: [tin]}]}
          false | {matchExpressions: [{key: zone, operator: In, values: [""]}]}
          true  | {matchExpressions: [{key: tier, operator: NotIn, values: [tin]}]}
          true  | {matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}
          false | {matchExpressions: [{key: tier, operator: NotIn, values: [gold]}]}
          true  | {matchExpressions: [{key: blank, operator: Exists}]}
          false | {matchExpressions: [{key: zone, operator: Exists}]}
          true  | {matchExpressions: [{key: zone, operator: DoesNotExist}]}
          false | {matchExpressions: [{key: blank, operator: DoesNotExist}]}
          false | {matchExpressions: [{key: tier, operator: Equals, values: [gold]}]}
          false | {matchExpressions: [{key: tier, operator: Exists}, {key: zone, operator: Exists}]}
          false | {matchLabels: {tier: gold}, matchExpressions: [{key: zone, operator: Exists}]}
          """)
  void matchesAsKubernetesDoes(boolean matches, String selector) {
    assertThat(
            Selectors.matches(
                Manifests.object(selector, LabelSelector.class),
                Map.of("tier", "gold", "blank", "")))
        .isEqualTo(matches);
  }
}
