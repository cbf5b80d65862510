package io.kamaji.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Explains in a manifest's terms why a tree does not fit its type. Jackson's own message names Java
 * classes and quotes the value, which may be a password.
 */
record ReadFault(JsonProcessingException error) {
  private static final Set<Class<?>> INTEGER_TYPES =
      Set.of(int.class, long.class, Integer.class, Long.class);

  /** The path to the faulty field; empty if the root itself is at fault. */
  List<String> path() {
    return error instanceof JsonMappingException mapping
        ? mapping.getPath().stream()
            .map(step -> requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
            .toList()
        : List.of();
  }

  boolean isOverflow() {
    return Stream.iterate((Throwable) error, Objects::nonNull, Throwable::getCause)
        .anyMatch(InputCoercionException.class::isInstance);
  }

  String describe() {
    return String.join(".", path()) + ": " + cause();
  }

  private String cause() {
    if (isOverflow()) {
      return "is too large a number";
    }
    return error instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null
        ? "must be " + kindOf(mismatch.getTargetType())
        : "has a value that it cannot take";
  }

  private static String kindOf(Class<?> type) {
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .map(constant -> Json.tree(constant).asText())
          .collect(Collectors.joining(", ", "one of ", ""));
    }
    if (type == String.class) {
      return "text; put a number, or a word such as yes, in quotes";
    }
    if (INTEGER_TYPES.contains(type)) {
      return "a whole number, without quotes";
    }
    if (type == boolean.class || type == Boolean.class) {
      return "true or false, without quotes";
    }
    return Collection.class.isAssignableFrom(type) ? "a list" : "a map";
  }
}
