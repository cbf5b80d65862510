package io.kamaji.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** A part of an existing object that stays as it is, whatever we would write into a new one. */
public interface PreservedField {
  /** Carries that part from the live object over to the wanted one, which has its hash. */
  void carry(JsonNode live, ObjectNode wanted);
}
