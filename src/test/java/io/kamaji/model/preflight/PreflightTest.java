package io.kamaji.model.preflight;

import static io.kamaji.model.Manifests.resource;
import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.model.condition.InvalidField;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreflightTest {
  private static final String EQUAL_RANGES = spec("networkProfile.podCidr", "10.96.0.0/16");

  @ParameterizedTest
  @CsvFileSource(resources = "/model/preflight.txt", delimiter = '|', quoteCharacter = '`')
  void aNewSpecIsRefusedOnlyIfItCannotWork(String edits, String words) {
    String[] spec =
        Stream.of(edits.split(" & ", -1))
            .map(edit -> edit.replaceFirst("^ARGS", "controlPlane.deployment.extraArgs"))
            .map(edit -> edit.split(" ", 2))
            .map(edit -> spec(edit[0], edit[1]))
            .toArray(String[]::new);

    if (words == null) {
      assertThat(create(spec)).isEmpty();
    } else {
      assertThatThrownBy(() -> create(spec))
          .isInstanceOf(InvalidField.class)
          .hasMessageStartingWith("spec.")
          .hasMessageContaining(words);
    }
  }

  @Test
  void aStoredFaultIsAWarningAndOnlyANewOneIsRefused() {
    var stored = Optional.of(resource(EQUAL_RANGES));

    assertThat(Preflight.check(stored, tenant(EQUAL_RANGES, spec("kubernetes.version", "v1.35.0"))))
        .singleElement()
        .asString()
        .contains("leaves no part");
    String label = spec("controlPlane.deployment.nodeSelector", "{a: b c}");
    assertThatThrownBy(() -> Preflight.check(stored, tenant(EQUAL_RANGES, label)))
        .hasMessageContaining("nodeSelector")
        .hasMessageNotContaining("leaves no part");
  }

  @Test
  void theRepairOfAnInvalidSpecIsNotRefusedForAnotherStoredFault() {
    var stored =
        Optional.of(resource(EQUAL_RANGES, spec("controlPlane.deployment.replicas", "-1")));

    assertThat(Preflight.check(stored, tenant(EQUAL_RANGES))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{finalizers: [finalizer.kamaji.clastix.io]}",
        "{annotations: {kamaji.clastix.io/restoring: any}}",
        "{annotations: {kamaji.clastix.io/datastore-schema: a, kamaji.clastix.io/datastore-user:"
            + " a}}"
      })
  void aTenantThatIsRestoredMayKeepItsFault(String metadata) {
    assertThat(create(EQUAL_RANGES, "metadata: " + metadata)).hasSize(1);
  }

  private static List<String> create(String... edits) {
    return Preflight.check(Optional.empty(), tenant(edits));
  }
}
