package io.kamaji.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** A part of an existing object that an apply must not overwrite. */
public interface PreservedField {
  /** Copies the part from the live object into the wanted one, whose applied hash is set. */
  void carry(JsonNode live, ObjectNode wanted);
}
