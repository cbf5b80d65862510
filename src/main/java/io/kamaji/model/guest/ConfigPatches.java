package io.kamaji.model.guest;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.PatchOperation.Op;
import io.kamaji.json.Json;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.InvalidField;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Applies a user's RFC 6902 patches to a configuration. Kamaji's documents spell out every default
 * and ours do not, so missing paths are created, or ignored for a removal.
 */
final class ConfigPatches {
  private static final int LARGEST_DOCUMENT = 64 << 10;
  private static final int MOST_VALUES = 4_000;
  private static final int DEEPEST = 32;
  private static final int LONGEST_PATH = 1024;
  private static final Pattern STRAY_TILDE = Pattern.compile("~(?![01])");

  private ConfigPatches() {}

  static JsonNode apply(Object document, List<PatchOperation> patches, String field) {
    JsonNode result = Json.tree(document);
    for (int index = 0; index < patches.size(); index++) {
      PatchOperation patch = patches.get(index);
      try {
        result = applyOne(result, patch);
        // Checked after every step, because each copy operation can double the document.
        checkSize(result);
      } catch (JsonPatchException | IllegalArgumentException | UnsupportedOperationException e) {
        throw new InvalidField(
            field + "[" + index + "]",
            "cannot be applied at \"%s\": %s"
                .formatted(
                    OneLine.of(patch.path(), 100),
                    OneLine.of(String.valueOf(e.getMessage()), 200)));
      }
    }
    return result;
  }

  private static JsonNode applyOne(JsonNode document, PatchOperation patch) {
    JsonPointer path = pointer(patch.path());
    if (patch.op() == Op.MOVE || patch.op() == Op.COPY) {
      if (patch.from() == null) {
        throw new IllegalArgumentException("move and copy need from");
      }
      pointer(patch.from());
    }
    boolean absent = document.at(path).isMissingNode();
    if (absent && patch.op() == Op.REMOVE) {
      return document;
    }
    PatchOperation step = patch;
    if (absent && (patch.op() == Op.REPLACE || patch.op() == Op.ADD)) {
      checkIndexes(document, path);
      createParents(document, path);
      step = new PatchOperation(Op.ADD, patch.path(), null, patch.value());
    }
    return JsonPatch.apply(Json.tree(List.of(step)), document);
  }

  private static JsonPointer pointer(String path) {
    if (!path.startsWith("/")) {
      throw new IllegalArgumentException("a path starts with '/'");
    }
    if (path.length() > LONGEST_PATH) {
      throw new IllegalArgumentException("a path has at most " + LONGEST_PATH + " characters");
    }
    if (path.chars().filter(letter -> letter == '/').count() > DEEPEST) {
      throw new IllegalArgumentException("a path has at most " + DEEPEST + " levels");
    }
    if (STRAY_TILDE.matcher(path).find()) {
      throw new IllegalArgumentException("'~' in a path must be written ~0 or ~1");
    }
    return JsonPointer.compile(path);
  }

  /** Jackson would reach an index beyond a list's end by padding the list with nulls. */
  private static void checkIndexes(JsonNode document, JsonPointer path) {
    JsonNode parent = document;
    for (JsonPointer rest = path; !rest.matches(); rest = rest.tail()) {
      int index = rest.getMatchingIndex();
      if (!parent.isObject() && index > parent.size()) {
        throw new IllegalArgumentException("index " + index + " is beyond the end of its list");
      }
      parent = parent.isArray() ? parent.path(index) : parent.path(rest.getMatchingProperty());
    }
  }

  private static void checkSize(JsonNode document) {
    if (countValues(document, 0) > MOST_VALUES) {
      throw new IllegalArgumentException("the document grows beyond " + MOST_VALUES + " values");
    }
    if (document.toString().length() > LARGEST_DOCUMENT) {
      throw new IllegalArgumentException("the document grows beyond 64 KiB");
    }
  }

  private static int countValues(JsonNode node, int depth) {
    if (depth > DEEPEST) {
      throw new IllegalArgumentException("the document grows beyond " + DEEPEST + " levels");
    }
    return 1 + node.valueStream().mapToInt(child -> countValues(child, depth + 1)).sum();
  }

  private static void createParents(JsonNode document, JsonPointer path) {
    if (document.at(path.head()).isMissingNode()) {
      JsonPointer last = path.last();
      if (last.mayMatchElement() || last.getMatchingProperty().equals("-")) {
        document.withArray(path.head());
      } else {
        document.withObject(path.head());
      }
    }
  }
}
