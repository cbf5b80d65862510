package io.kamaji.model.tenant;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.value.PreservedField;
import java.util.List;

/** Fields of a spec that the operator sets only while the live object has no value for them. */
public record SetOnce(List<String> fields) implements PreservedField {
  public static SetOnce of(String... fields) {
    return new SetOnce(List.of(fields));
  }

  @Override
  public void carry(JsonNode live, ObjectNode wanted) {
    JsonNode spec = live.path("spec");
    fields.stream()
        .filter(spec::has)
        .forEach(field -> wanted.withObject("/spec").set(field, spec.get(field)));
  }
}
