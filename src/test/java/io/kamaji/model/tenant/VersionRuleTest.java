package io.kamaji.model.tenant;

import static io.kamaji.model.Manifests.pod;
import static io.kamaji.model.Manifests.resource;
import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.validation.ChangeRules;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionRuleTest {
  private static final String RUNNING = "state: {running: {}}";

  private static TenantControlPlane at(String typed, String started) {
    return resource(
        spec("kubernetes.version", typed),
        "metadata: {annotations: {kamaji.clastix.io/highest-started-version: " + started + "}}");
  }

  private static Optional<String> refusal(TenantControlPlane old, String wanted, Pod... pods) {
    try {
      ChangeRules.checkUpdate(old, tenant(spec("kubernetes.version", wanted)), List.of(pods));
      return Optional.empty();
    } catch (InvalidField e) {
      return Optional.of(e.getMessage());
    }
  }

  @Test
  void aDowngradeQuotesTheVersionsAsTyped() {
    assertThat(refusal(at("v1.34.1", "v1.34.3"), "1.33.4"))
        .contains("unable to downgrade a TenantControlPlane from 1.34.1 to 1.33.4");
    assertThat(refusal(at("v1.34.3", "v1.34.3"), "v1.34.0")).isEmpty();
  }

  @Test
  void twoQuickEditsAreJudgedAgainstWhatHasRun() {
    assertThat(refusal(at("v1.34.3", "v1.33.4"), "v1.35.0").orElseThrow())
        .contains("from 1.33.4 to 1.35.0", "one minor version at a time");
    assertThat(refusal(at("v1.34.3", "v1.33.4"), "v1.32.0"))
        .contains("unable to downgrade a TenantControlPlane from 1.33.4 to 1.32.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state: {waiting: {reason: ImagePullBackOff}} | false
          state: {terminated: {reason: ContainerStatusUnknown}} | false
          state: {running: {}} | true
          state: {waiting: {}}, lastState: {terminated: {containerID: c}} | true
          """)
  void aVersionCanBeTakenBackUntilItsApiServerStarts(String state, boolean refused) {
    assertThat(
            refusal(at("v1.34.99", "v1.33.4"), "v1.33.4", pod("v1.34.99-fips", state)).isPresent())
        .isEqualTo(refused);
  }

  @Test
  void theRecordOutlivesTheAnnotationButSleepingStartsNothing() {
    String status =
        "status: {conditions: [{type: Ready}], kubernetesResources: {version: {version: v1.34.3,"
            + " highestStarted: v1.33.4}}}";

    assertThat(refusal(resource(status), "v1.33.4")).isEmpty();
    assertThat(refusal(resource(status), "v1.32.0")).isPresent();
    assertThat(
            refusal(
                resource("status: {kubernetesResources: {version: {version: v1.34.3}}}"),
                "v1.33.4"))
        .as("Kamaji's status")
        .isPresent();
  }

  @Test
  void aPassHoldsWhatAdmissionWouldRefuseAndWhatWouldSkewThePods() {
    KubernetesVersion wanted = KubernetesVersion.parse("v1.35.0").orElseThrow();

    assertThatThrownBy(
            () -> VersionRule.requireSafeRollout(at("v1.35.0", "v1.33.4"), wanted, List.of()))
        .hasMessageContaining("set spec.kubernetes.version to v1.33.4");
    assertThatThrownBy(
            () ->
                VersionRule.requireSafeRollout(
                    at("v1.35.0", "v1.34.3"), wanted, List.of(pod("v1.33.4", RUNNING))))
        .hasMessageContaining("earlier one has finished");
    assertThatNoException()
        .isThrownBy(
            () ->
                VersionRule.requireSafeRollout(
                    at("v1.35.0", "v1.34.3"), wanted, List.of(pod("v1.34.3", RUNNING))));
  }

  /** Odd steps also start the version; even ones are edits that never run. */
  @Property(seed = "1", tries = 50)
  void noChainOfAcceptedEditsSkipsOrLowersTheMinorThatRuns(
      @ForAll @Size(max = 12) List<@IntRange(min = 60, max = 81) Integer> steps) {
    int typed = 32;
    int started = 32;
    for (int step : steps) {
      int wanted = step / 2;
      boolean accepted =
          refusal(at("v1." + typed + ".0", "v1." + started + ".0"), "v1." + wanted + ".0")
              .isEmpty();
      assertThat(accepted).isEqualTo(wanted == started || wanted == started + 1);
      typed = accepted ? wanted : typed;
      started = accepted && step % 2 == 1 ? wanted : started;
    }
  }
}
