package io.kamaji.runtime;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Starts a pass over a resource that took a deleted one's name. When the pass for a deletion ends,
 * the SDK drops every event that came meanwhile, and this hook is all that it calls then. It
 * measures nothing: {@link ControllerMetrics} does, under Kamaji's names.
 */
public final class Successors implements Metrics {
  private final Map<String, Controller<?>> controllers = new ConcurrentHashMap<>();

  @Override
  public void controllerRegistered(Controller<? extends HasMetadata> controller) {
    controllers.put(controller.getConfiguration().getName(), controller);
  }

  @Override
  public void cleanupDone(ResourceID id, Map<String, Object> metadata) {
    Controller<?> controller =
        requireNonNull(controllers.get(String.valueOf(metadata.get(Constants.CONTROLLER_NAME))));
    controller
        .getEventSourceManager()
        .getControllerEventSource()
        .get(id)
        .ifPresent(
            successor ->
                controller
                    .getEventProcessor()
                    .handleEvent(new ResourceEvent(ResourceAction.ADDED, id, successor)));
  }
}
