package io.kamaji.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;

/** The types that the native executable can read and write as JSON. */
public final class Reflected {
  private Reflected() {}

  /** Whether one of our types is registered: all of {@code api}, and every record and enum. */
  public static boolean includes(Class<?> type) {
    return type.getName().startsWith("io.kamaji.")
        && (type.getName().startsWith("io.kamaji.api.") || type.isRecord() || type.isEnum());
  }

  /** Makes a JVM refuse the types that the native executable would, so that tests find them. */
  static SimpleModule guard() {
    return new SimpleModule()
        .setSerializerModifier(
            new BeanSerializerModifier() {
              @Override
              public JsonSerializer<?> modifySerializer(
                  SerializationConfig config, BeanDescription bean, JsonSerializer<?> serializer) {
                require(bean.getBeanClass());
                return serializer;
              }
            })
        .setDeserializerModifier(
            new BeanDeserializerModifier() {
              @Override
              public JsonDeserializer<?> modifyDeserializer(
                  DeserializationConfig config,
                  BeanDescription bean,
                  JsonDeserializer<?> deserializer) {
                require(bean.getBeanClass());
                return deserializer;
              }
            });
  }

  // Quarkus registers the Kubernetes model, and Jackson needs no reflection for the JDK's types or
  // its own.
  private static void require(Class<?> type) {
    boolean builtIn =
        type.getName().startsWith("java.")
            || type.isPrimitive()
            || JsonNode.class.isAssignableFrom(type);
    if (!builtIn && !includes(type) && !type.getName().startsWith("io.fabric8.")) {
      throw new IllegalStateException(
          type.getName() + " would be unknown to the native executable; make it a record");
    }
  }
}
