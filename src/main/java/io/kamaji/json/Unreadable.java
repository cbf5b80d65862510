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
 * Marks a stored resource that does not fit its Java type, such as one with too large a number or a
 * phase from a later release. A strict list or watch would fail at the first such object, so it is
 * read without the faulty part and marked. Nothing may act on a marked resource's spec or status.
 */
public final class Unreadable {
  /** An extra field of the metadata. The API server never stores it, so no user can forge it. */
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
    // Both limits can go, because the API server already bounds an object's size.
    mapper
        .getFactory()
        .setStreamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build());
    return mapper.registerModule(module());
  }

  /** Like {@link #tolerate}, but keeps the parser's limits, for text from any other source. */
  static SimpleModule module() {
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
