package io.kamaji.model.tenant;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.pki.Digests;
import io.kamaji.value.PreservedField;
import java.util.List;

/**
 * Leaves one field of an object as Kamaji wrote it, so that a takeover restarts nothing. A seal,
 * the hash of both Kamaji's value and ours, is appended to the applied-hash annotation. Once either
 * value changes, the seal no longer matches and ours is written.
 *
 * @param evidence strings that Kamaji's value must contain to count as up to date when first seen
 * @param mayBeCurrent false if Kamaji's value is already known to be out of date
 */
public record AdoptedField(String pointer, List<String> evidence, boolean mayBeCurrent)
    implements PreservedField {
  public static final String TEMPLATE = "/spec/template";
  public static final String DATA = "/data";

  @Override
  public void carry(JsonNode live, ObjectNode wanted) {
    JsonPointer path = JsonPointer.compile(pointer);
    JsonNode theirs = live.at(path);
    String text = theirs.toString();
    String seal = "-" + Digests.sha256(wanted.at(path) + text).substring(0, 32);
    JsonNode appliedHash = live.at("/metadata/annotations").path(Annotations.APPLIED_HASH);
    boolean stays =
        appliedHash.isMissingNode()
            ? mayBeCurrent && theirs.isObject() && evidence.stream().allMatch(text::contains)
            : appliedHash.asText().endsWith(seal);
    if (stays) {
      wanted.withObject(path.head()).set(path.last().getMatchingProperty(), theirs);
      ObjectNode annotations = wanted.withObject("/metadata/annotations");
      annotations.put(
          Annotations.APPLIED_HASH, annotations.path(Annotations.APPLIED_HASH).asText() + seal);
    }
  }
}
