package io.kamaji.kube.write;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.kamaji.api.Annotations;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.kube.cache.Cache;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Writes the finalizers, annotations, status and Events of the operator's resources. Each write
 * names the version that was read, so a user's racing edit is neither lost nor missed.
 */
@Singleton
public record ResourceWriter(KubernetesClient client, Clock clock) {
  private static final Logger LOG = Logger.getLogger(ResourceWriter.class);

  public static final PatchContext MERGE =
      new PatchContext.Builder()
          .withPatchType(PatchType.JSON_MERGE)
          .withFieldManager(Desired.FIELD_MANAGER)
          .build();

  private record Patch(Metadata metadata) {}

  private record Metadata(
      String resourceVersion,
      List<String> finalizers,
      @EmptyIfAbsent Map<String, String> annotations) {}

  /** Adds the finalizer and the annotations, unless they are there. */
  public <T extends HasMetadata> T mark(
      T resource, String finalizer, Map<String, String> annotations, Cache<T> cache) {
    if (resource.hasFinalizer(finalizer)
        && resource.getMetadata().getAnnotations().entrySet().containsAll(annotations.entrySet())) {
      return resource;
    }
    List<String> finalizers =
        Stream.concat(resource.getFinalizers().stream(), Stream.of(finalizer)).distinct().toList();
    return cache.remember(patch(resource, finalizers, annotations));
  }

  /** Removes the finalizer and the annotation, if they are there. */
  public <T extends HasMetadata> T unmark(
      T resource, String finalizer, String annotation, Cache<T> cache) {
    if (!resource.hasFinalizer(finalizer) && Annotations.on(resource, annotation).isEmpty()) {
      return resource;
    }
    List<String> others =
        resource.getFinalizers().stream().filter(name -> !name.equals(finalizer)).toList();
    return cache.remember(patch(resource, others, Collections.singletonMap(annotation, null)));
  }

  /** Sets the annotation, or removes it if there is no value. */
  public <T extends HasMetadata> T annotate(
      T resource, String key, Optional<String> value, Cache<T> cache) {
    if (Annotations.on(resource, key).equals(value)) {
      return resource;
    }
    Map<String, String> change = Collections.singletonMap(key, value.orElse(null));
    return cache.remember(patch(resource, resource.getFinalizers(), change));
  }

  /** Removes the finalizers, if they are there. */
  public void release(HasMetadata resource, String... finalizers) {
    List<String> others =
        resource.getFinalizers().stream()
            .filter(name -> !List.of(finalizers).contains(name))
            .toList();
    if (others.size() < resource.getFinalizers().size()) {
      patch(resource, others, Map.of());
    }
  }

  /**
   * Writes the status if it changed.
   *
   * @param blank a new instance to send the status in, since the cached resource must not be
   *     mutated
   */
  public <S, T extends CustomResource<?, S>> T status(
      T resource, S status, T blank, Cache<T> cache) {
    if (status.equals(resource.getStatus())) {
      return resource;
    }
    blank.setMetadata(resource.getMetadata());
    blank.setStatus(status);
    return cache.remember(client.resource(blank).updateStatus());
  }

  /** Sends a merge patch that is refused if the object has changed since it was read. */
  public static <T extends HasMetadata> T merge(KubernetesClient client, T read, ObjectNode patch) {
    return client.resource(read).patch(MERGE, MergePatch.atVersionOf(read, patch).toString());
  }

  public void event(HasMetadata about, boolean warning, String reason, String message) {
    ObjectMeta metadata = about.getMetadata();
    String name =
        metadata.getNamespace() == null
            ? metadata.getName()
            : metadata.getNamespace() + "/" + metadata.getName();
    LOG.logf(
        warning ? Logger.Level.WARN : Logger.Level.INFO,
        "%s %s: %s: %s",
        about.getKind(),
        name,
        reason,
        message);
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(requireNonNullElse(metadata.getNamespace(), "default"))
            .withGenerateName(metadata.getName() + ".")
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(about.getApiVersion())
            .withKind(about.getKind())
            .withNamespace(metadata.getNamespace())
            .withName(metadata.getName())
            .withUid(metadata.getUid())
            .endInvolvedObject()
            .withType(warning ? "Warning" : "Normal")
            .withReason(reason)
            .withMessage(message)
            .withNewSource("kamaji", null)
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      // A namespace that is being deleted takes no Events, and the condition says the same.
      LOG.debugf(e, "%s %s: cannot record an Event", about.getKind(), name);
    }
  }

  private <T extends HasMetadata> T patch(
      T resource, List<String> finalizers, Map<String, String> annotations) {
    Patch patch =
        new Patch(
            new Metadata(resource.getMetadata().getResourceVersion(), finalizers, annotations));
    return client
        .resource(resource)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(patch));
  }
}
