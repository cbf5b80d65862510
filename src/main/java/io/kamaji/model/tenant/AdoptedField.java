package io.kamaji.model.tenant;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.pki.Digests;
import io.kamaji.value.PreservedField;
import java.util.List;

/**
 * Leaves a part of an object as Kamaji wrote it, so that a takeover restarts nothing. Ours replaces
 * it once what we would write has changed, or someone has edited it.
 *
 * @param evidence text that the part must hold to count as up to date when it is first seen
 * @param mayBegin false if it is known to be out of date
 */
public record AdoptedField(String pointer, List<String> evidence, boolean mayBegin)
    implements PreservedField {
  public static final String TEMPLATE = "/spec/template";
  public static final String DATA = "/data";

  @Override
  public void carry(JsonNode live, ObjectNode wanted) {
    JsonPointer path = JsonPointer.compile(pointer);
    JsonNode theirs = live.at(path);
    String text = theirs.toString();
    String seal = "-" + Digests.sha256(wanted.at(path) + text).substring(0, 32);
    JsonNode stamp = live.at("/metadata/annotations").path(Annotations.APPLIED_HASH);
    boolean stays =
        stamp.isMissingNode()
            ? mayBegin && theirs.isObject() && evidence.stream().allMatch(text::contains)
            : stamp.asText().endsWith(seal);
    if (stays) {
      wanted.withObject(path.head()).set(path.last().getMatchingProperty(), theirs);
      ObjectNode annotations = wanted.withObject("/metadata/annotations");
      annotations.put(
          Annotations.APPLIED_HASH, annotations.path(Annotations.APPLIED_HASH).asText() + seal);
    }
  }
}
