package io.kamaji.json;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.Optional;

/**
 * A stored resource that our types cannot hold, such as one with a number that is too large or a
 * phase from a later release. A list or a watch fails at the first such object, so it is read
 * without the part at fault instead, and marked. Nothing may act on a marked resource's spec or
 * status.
 */
public final class Unreadable {
  /** Beside the metadata's own fields, where the API server stores nothing that a user writes. */
  private static final String MARK = "unreadable";

  /**
   * Marks a kind that loses only the faulty field of its spec, not the whole spec, because other
   * objects need to know which tenant it refers to.
   */
  public interface KeepsOtherFields {}

  private Unreadable() {}

  /** The field that could not be read, and why. */
  public static Optional<String> in(HasMetadata resource) {
    return Optional.ofNullable(resource.getMetadata())
        .map(metadata -> metadata.getAdditionalProperties().get(MARK))
        .map(Object::toString);
  }

  /** Lets a client's mapper read every resource that an API server can hold. */
  public static ObjectMapper tolerate(ObjectMapper mapper) {
    // The API server bounds an object's size, and with it both of these.
    mapper
        .getFactory()
        .setStreamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build());
    return mapper.registerModule(module());
  }

  /** Leaves the parser its limits, which text from anywhere else needs. */
  public static SimpleModule module() {
    return new SimpleModule(Unreadable.class.getName())
        .setDeserializerModifier(
            new BeanDeserializerModifier() {
              @Override
              public JsonDeserializer<?> modifyDeserializer(
                  DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> strict) {
                return CustomResource.class.isAssignableFrom(bean.getBeanClass())
                        || bean.getBeanClass() == GenericKubernetesResource.class
                    ? new TolerantDeserializer(strict)
                    : strict;
              }
            });
  }

  public static void mark(HasMetadata resource, String fault) {
    resource.getMetadata().setAdditionalProperty(MARK, fault);
  }
}
