package io.kamaji.controller.tenant.pass;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.write.Applier;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.PreservedField;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Writes a tenant's objects in the management cluster, and times each write for the metrics. */
@Singleton
public record TenantObjects(Applier applier, ControllerMetrics metrics, KubernetesClient client) {
  public <T extends HasMetadata> T apply(T wanted, Cache<T> cache, List<PreservedField> preserved) {
    return metrics.step(
        requireNonNull(wanted.getMetadata().getLabels().get(Labels.COMPONENT)),
        () -> applier.apply(wanted, cache, preserved));
  }

  public <T extends HasMetadata> Optional<T> applyOrRemove(
      Tenant tenant, String name, Optional<T> wanted, Cache<T> cache) {
    if (wanted.isEmpty()) {
      remove(tenant, name, cache);
    }
    return wanted.map(object -> apply(object, cache, List.of()));
  }

  public <T extends HasMetadata> T amend(T live, JsonNode patch, Cache<T> cache) {
    return applier.amend(live, patch, cache);
  }

  public void remove(Tenant tenant, String name, Cache<? extends HasMetadata> cache) {
    applier.remove(tenant.resource(), name, cache);
  }

  /**
   * Stops the pods at once, without waiting for a pass to get as far as the Deployment. The same
   * write forbids the wakers to start them.
   */
  public void scaleToZero(Deployment live, Cache<Deployment> cache) {
    Rollout rollout = new Rollout(live, List.of());
    if (!rollout.isAsleep() || rollout.isWakeable()) {
      ObjectNode patch = Json.object();
      patch.withObject("/spec").put("replicas", 0);
      patch.withObject("/metadata/annotations").putNull(Annotations.WAKE_ON_REQUEST);
      cache.remember(client.resource(live).patch(ResourceWriter.MERGE, patch.toString()));
    }
  }
}
