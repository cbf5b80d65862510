package io.kamaji.model.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.generator.GeneratorStatus;
import io.kamaji.api.generator.GeneratorStatus.Fault;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.pki.Profile;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratorTest {
  private static final TenantControlPlane TENANT =
      Manifests.resource("{metadata: {labels: {owner: ann, blank: '', a.b: dotted}}}");

  private static Profile profile(String spec) {
    return Generator.of(Generators.withSpec(spec)).profileFor(TENANT);
  }

  @Test
  void namesAreLiteralOrReadFromTheTenantAndGroupsCountOnce() {
    assertThat(
            profile(
                """
                {user: {fromDefinition: metadata.labels.owner}, groups: [
                  {stringValue: team}, {fromDefinition: metadata.namespace}, {stringValue: metadata.name},
                  {fromDefinition: spec.controlPlane.service.serviceType}]}
                """))
        .isEqualTo(Profile.client("ann", "team", "metadata.name", "ClusterIP"));
  }

  @ParameterizedTest
  @CsvSource({
    "metadata.labels.missing, is not found",
    "metadata.labels.a.b, is not found",
    "metadata.name., is not found",
    "spec.kubernetes.admissionControllers.0, is not found",
    "metadata.labels, is not a string",
    "spec.networkProfile.port, is not a string",
    "metadata.labels.blank, is empty"
  })
  void aPathMustReachAName(String path, String fault) {
    assertThatThrownBy(() -> profile("{user: {fromDefinition: " + path + "}}"))
        .isInstanceOf(InvalidField.class)
        .hasMessage("spec.user.fromDefinition: \"%s\" %s in this tenant", path, fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec.user      | {user: {stringValue: ""}}
          spec.user      | {user: {stringValue: " "}}
          spec.user      | {user: {fromDefinition: ""}}
          spec.groups[1] | {user: {stringValue: a}, groups: [{stringValue: b}, {stringValue: ""}]}
          """)
  void anEmptyNameIsTheGeneratorsOwnFault(String field, String spec) {
    assertThatThrownBy(() -> Generator.of(Generators.withSpec(spec)))
        .hasMessageStartingWith(field + ": is empty");
  }

  @Test
  void itsNameMustFitALabel() {
    assertThat(named("a".repeat(63)).name()).hasSize(63);
    assertThatThrownBy(() -> named("a".repeat(64))).hasMessageContainingAll("metadata.name", "63");
  }

  @Test
  void statusCountsTenantsAndListsFaults() {
    List<Fault> faults = List.of(new Fault("team/alpha", "why"));

    assertThat(GeneratorReport.of(Generators.withSpec("{}"), 5, faults))
        .isEqualTo(new GeneratorStatus(3L, 5, 4, faults));
  }

  @Test
  void statusStaysSmallHoweverMuchGoesWrong() {
    List<Fault> faults =
        IntStream.range(0, 5000).mapToObj(n -> new Fault("team/t" + n, "x".repeat(2000))).toList();

    GeneratorStatus status = GeneratorReport.of(Generators.withSpec("{}"), 5001, faults);

    assertThat(status.availableResources()).isOne();
    assertThat(status.errors()).hasSize(21);
    assertThat(status.errors().get(20).message()).contains("4980");
    assertThat(Json.write(status)).hasSizeLessThan(12_000);
  }

  private static Generator named(String name) {
    return Generator.of(
        Generators.of("{metadata: {name: " + name + "}, spec: {user: {stringValue: a}}}"));
  }
}
