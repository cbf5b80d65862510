package io.kamaji.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.kamaji.json.Json;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.UnreadableStatus;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;

/** Keeps passes away from a resource that is {@link Unreadable}, and says so on the resource. */
@Singleton
public record UnreadableObjects(KubernetesClient client, ResourceWriter writer, Clock clock) {
  /** Whether the resource must be left alone, in which case its status now says why. */
  public boolean setAside(HasMetadata resource) {
    Optional<String> fault = Unreadable.in(resource);
    fault.ifPresent(found -> report(resource, found));
    return fault.isPresent();
  }

  private void report(HasMetadata resource, String fault) {
    var kind =
        client.genericKubernetesResources(
            ResourceDefinitionContext.fromResourceType(resource.getClass()));
    ObjectMeta metadata = resource.getMetadata();
    GenericKubernetesResource stored =
        (metadata.getNamespace() == null ? kind : kind.inNamespace(metadata.getNamespace()))
            .withName(metadata.getName())
            .get();
    if (stored == null) {
      return;
    }
    JsonNode before = Json.tree(stored).path("status");
    JsonNode after = UnreadableStatus.of(resource, before, fault, clock.instant());
    if (after.equals(before)) {
      return;
    }
    // The write must fail if the resource was corrected after the fault was found.
    stored.getMetadata().setResourceVersion(metadata.getResourceVersion());
    stored.setAdditionalProperty("status", after);
    try {
      kind.resource(stored).updateStatus();
    } catch (KubernetesClientException e) {
      // The schema may refuse an unreadable value in the status itself. The Event still reports it.
      if (!ApiErrors.isInvalid(e)) {
        throw e;
      }
    }
    writer.event(resource, true, UnreadableStatus.REASON, UnreadableStatus.message(fault));
  }
}
