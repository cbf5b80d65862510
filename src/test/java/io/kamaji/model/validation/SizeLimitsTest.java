package io.kamaji.model.validation;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SizeLimitsTest {
  private static final JsonNode NONE = MissingNode.getInstance();

  @Test
  void aListMayBeAsLongAsTheLimit() {
    assertThatCode(() -> SizeLimits.check(NONE, list("args", 500, 10))).doesNotThrowAnyException();
    assertThatThrownBy(() -> SizeLimits.check(NONE, list("args", 501, 10)))
        .hasMessage("spec.part.args: has 501 entries, and the limit is 500");
  }

  @Test
  void aMapCountsAsAList() {
    ObjectNode spec = Json.object();
    IntStream.range(0, 501).forEach(index -> spec.withObject("/labels").put("key" + index, ""));
    assertThatThrownBy(() -> SizeLimits.check(NONE, spec))
        .hasMessageStartingWith("spec.labels: has 501 entries");
  }

  @Test
  void aLongTextIsNamedWithItsIndexAndNotRepeated() {
    assertThatCode(() -> SizeLimits.check(NONE, list("args", 1, 65_536)))
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> SizeLimits.check(NONE, list("args", 1, 65_537)))
        .hasMessage("spec.part.args[0]: has 65537 characters, and the limit is 65536");
  }

  @Test
  void namesMustFitInAHandshake() {
    assertThatCode(() -> SizeLimits.check(NONE, list("certSANs", 128, 128)))
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> SizeLimits.check(NONE, list("certSANs", 129, 128)))
        .hasMessageStartingWith("spec.part.certSANs: has 16512 characters in all");
  }

  @Test
  void partsThatFitCanStillBeTooMuchTogether() {
    assertThatThrownBy(() -> SizeLimits.check(NONE, list("args", 300, 1000)))
        .hasMessageMatching(
            "spec: has 30\\d{4} bytes as JSON, and the limit is 98304; its largest part is"
                + " spec.part.args");
  }

  @Test
  void soCanValuesThatTakeFewBytes() {
    ObjectNode spec = Json.object();
    spec.set("lists", Json.tree(Collections.nCopies(10, Collections.nCopies(500, 1))));

    assertThatThrownBy(() -> SizeLimits.check(NONE, spec))
        .hasMessage("spec: has 5012 values, and the limit is 4000; its largest part is spec.lists");
    assertThatCode(() -> SizeLimits.check(spec, spec.deepCopy().put("replicas", 1)))
        .doesNotThrowAnyException();
  }

  @Test
  void whatWasStoredCanBeEditedAndShrunkButNotGrown() {
    ObjectNode stored = list("args", 600, 1000);
    assertThatCode(
            () -> {
              SizeLimits.check(stored, stored.deepCopy().put("version", "v1.34.10"));
              SizeLimits.check(stored, list("args", 599, 1000));
            })
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> SizeLimits.check(stored, list("args", 601, 10)))
        .hasMessageContaining("601 entries");
    assertThatThrownBy(() -> SizeLimits.check(stored, list("args", 600, 1001)))
        .hasMessageContaining("bytes as JSON");
  }

  private static ObjectNode list(String field, int entries, int length) {
    ObjectNode spec = Json.object();
    spec.withObject("/part")
        .set(field, Json.tree(Collections.nCopies(entries, "x".repeat(length))));
    return spec;
  }
}
