package io.kamaji.model.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.PatchOperation.Op;
import io.kamaji.json.Json;
import io.kamaji.model.condition.InvalidField;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigPatchesTest {
  @Test
  void missingParentsAreMadeUpToTheNextFreeIndex() {
    assertThat(apply(add("/list/0/a~1b"), add("/list/1/c"), add("/other/-")))
        .isEqualTo(Json.parse("{\"list\": [{\"a/b\": 1}, {\"c\": 1}], \"other\": [1]}"));
  }

  @Test
  void anIndexBeyondAListsEndMakesNoPadding() {
    assertRefused("index 9999", add("/list/9999/a"));
    assertRefused("index 2", add("/list/0/a"), add("/list/2/a"));
  }

  @Test
  void aPathThatIsNoPointerIsRefused() {
    assertRefused("~0 or ~1", add("/~"));
    assertRefused("~0 or ~1", new PatchOperation(Op.COPY, "/a", "/~", null));
    assertRefused("from", new PatchOperation(Op.MOVE, "/a", null, null));
  }

  @Test
  void aLongPathIsRefusedAndNotRepeated() {
    assertRefused("1024 characters", add("/a".repeat(1100)));
    assertRefused("32 levels", add("/a".repeat(33)));
  }

  @Test
  void copiesCannotNestTheDocumentWithoutEnd() {
    List<PatchOperation> patches = new ArrayList<>(List.of(add("/a".repeat(20))));
    patches.add(new PatchOperation(Op.COPY, "/a".repeat(20), "/a", null));

    assertRefused("32 levels", patches.toArray(PatchOperation[]::new));
  }

  private static void assertRefused(String cause, PatchOperation... patches) {
    assertThatThrownBy(() -> apply(patches))
        .isInstanceOf(InvalidField.class)
        .hasMessageStartingWith("patches[" + (patches.length - 1) + "]")
        .hasMessageContaining(cause)
        .message()
        .hasSizeLessThan(300);
  }

  private static JsonNode apply(PatchOperation... patches) {
    return ConfigPatches.apply(Json.object(), List.of(patches), "patches");
  }

  private static PatchOperation add(String path) {
    return new PatchOperation(Op.ADD, path, null, Json.tree(1));
  }
}
