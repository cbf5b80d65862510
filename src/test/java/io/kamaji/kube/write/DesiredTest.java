package io.kamaji.kube.write;

import static io.kamaji.model.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesiredTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: {b: 1}} | {a: {b: 1, default: 2}} | true
          {a: {b: 1}} | {a: {b: 2}} | false
          {a: {b: 1}} | {} | false
          {a: 0, b: false, c: "", d: {}} | {} | true
          {allowPrivilegeEscalation: false} | {} | false
          {subjects: [{name: a}]} | {subjects: [{name: a}, {name: b}]} | false
          {replicas: 0} | {replicas: 1} | false
          {selector: {a: b}} | {selector: {a: b, c: d}} | false
          {args: [a, b]} | {args: [a, b, c]} | false
          {args: [a, b]} | {args: [b, a]} | false
          {list: [{name: a}]} | {list: [{name: injected}, {name: a, default: 1}]} | true
          {list: [{name: a}]} | {list: [{name: b}]} | false
          {limits: {cpu: "0.5", memory: 1024Mi}} | {limits: {cpu: 500m, memory: 1Gi}} | true
          {limits: {cpu: "0.5"}} | {limits: {cpu: 600m}} | false
          {labels: {a: "1000m"}} | {labels: {a: "1"}} | false
          """)
  void aWriteIsNeededOnlyWhenTheLiveObjectLacksSomething(String wanted, String live, boolean met) {
    assertThat(Desired.isMetBy(yaml(wanted), yaml(live))).isEqualTo(met);
  }

  @Test
  void aDroppedFieldNeedsAWrite() {
    ConfigMapBuilder map =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName("a")
            .endMetadata()
            .addToData("a", "1")
            .addToData("b", "2");
    JsonNode live = Desired.stamp(map.build());

    assertThat(Desired.isMetBy(Desired.stamp(map.build()), live)).isTrue();
    assertThat(Desired.isMetBy(Desired.stamp(map.removeFromData("b").build()), live)).isFalse();
  }
}
