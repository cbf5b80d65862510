package io.kamaji.runtime;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.config.ResolvedControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.RetryInfo;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.ondemand.KindWatcher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link KindReconciler} as a controller of the Operator SDK, whose informer fills the
 * reconciler's cache. The SDK queues, retries and reschedules, but writes nothing: it can take a
 * user's edit for its own write and drop the event.
 *
 * <p>The SDK's {@code Operator} is not used. It only starts and stops controllers together, while
 * each of ours comes and goes with its CRD.
 */
@Ignore // Keeps the Quarkus extension from registering this class as a controller of its own.
final class SdkController<T extends HasMetadata> implements Reconciler<T>, KindWatcher<T> {
  private static final Logger LOG = Logger.getLogger(SdkController.class);

  private final KindReconciler<T> reconciler;
  private final Cache<T> cache;
  private final Passes passes;
  private final ConfigurationService defaults;
  private final Optional<Duration> resyncPeriod;
  private final AtomicReference<Controller<T>> running = new AtomicReference<>();

  /**
   * Keys with a pass under way. A controller that was started again knows nothing of older ones.
   */
  private final Set<String> busy = ConcurrentHashMap.newKeySet();

  /**
   * Resources whose pass was submitted while the reconciler was inactive, and so got no lane. Such
   * a pass must not run; the activation asks for another.
   */
  private final Set<ResourceID> submittedEarly = ConcurrentHashMap.newKeySet();

  SdkController(
      KindReconciler<T> reconciler,
      Passes passes,
      ConfigurationService defaults,
      Optional<Duration> resyncPeriod) {
    this.reconciler = reconciler;
    this.cache = reconciler.wakeups.cache;
    this.passes = passes;
    this.defaults = defaults;
    this.resyncPeriod = resyncPeriod;
  }

  @Override
  public List<EventSource<?, T>> prepareEventSources(EventSourceContext<T> context) {
    return List.of(reconciler.wakeups.source);
  }

  @Override
  public UpdateControl<T> reconcile(T trigger, Context<T> context) {
    UpdateControl<T> control = UpdateControl.noUpdate();
    if (submittedEarly.remove(ResourceID.fromResource(trigger))
        || !reconciler.isActive()
        || !reconciler.covers(trigger)) {
      return control;
    }
    String key = cache.getKey(trigger);
    if (!busy.add(key)) {
      throw new BackOff();
    }
    Requeue next;
    try {
      next = passes.run(reconciler, trigger.getKind() + " " + key, () -> pass(trigger));
    } finally {
      busy.remove(key);
    }
    if (next.backsOff()) {
      throw new BackOff();
    }
    if (!context.isPrimaryResourceDeleted()) {
      next.delay().ifPresent(control::rescheduleAfter);
    }
    return control;
  }

  private Requeue pass(T trigger) {
    Optional<T> resource = reconciler.find(ResourceID.fromResource(trigger));
    if (resource.isPresent()) {
      return reconciler.reconcile(resource.get());
    }
    reconciler.deleted(trigger);
    return Requeue.NONE;
  }

  @Override
  public Runnable start(
      MixedOperation<T, ? extends KubernetesResourceList<T>, Resource<T>> objects,
      Runnable onBroken) {
    @Ignore
    final class ControllerOfObjects extends Controller<T> {
      ControllerOfObjects(ConfigurationService service) {
        super(SdkController.this, configuration(service), defaults.getKubernetesClient());
      }

      // The SDK would find them by their class, which an untyped kind does not have.
      @Override
      @SuppressWarnings("unchecked") // The SDK only reads lists, so a subtype will do.
      public MixedOperation<T, KubernetesResourceList<T>, Resource<T>> getCRClient() {
        return (MixedOperation<T, KubernetesResourceList<T>, Resource<T>>) objects;
      }
    }

    Informers.bound(objects.inAnyNamespace(), cache);
    Hooks hooks = new Hooks();
    Controller<T> controller = new ControllerOfObjects(service(hooks, onBroken));

    // A new informer sends no event for an unchanged object that an earlier one left in the cache.
    List<ResourceID> inherited = cache.values().map(ResourceID::fromResource).toList();
    try {
      controller.start();
    } catch (RuntimeException e) {
      stop(controller);
      throw e;
    }
    running.set(controller);
    inherited.forEach(hooks::announceIfCached);
    return () -> stop(running.getAndSet(null));
  }

  void shutDown() {
    reconciler.deactivate();
    stop(running.getAndSet(null));
  }

  private static void stop(@Nullable Controller<?> controller) {
    if (controller != null) {
      controller.stop();
      controller.getExecutorServiceManager().stop(Duration.ZERO);
    }
  }

  private ConfigurationService service(Hooks hooks, Runnable onBroken) {
    return ConfigurationService.newOverriddenConfigurationService(
        defaults,
        service ->
            service
                .withKubernetesClient(defaults.getKubernetesClient())
                .withExecutorService(hooks.workers)
                .withMetrics(hooks)
                .withResourceCloner(new NoCopy())
                // After a timeout the SDK would leave its informer running. Each request has one.
                .withCacheSyncTimeout(Duration.ofDays(1))
                .withInformerStoppedHandler(
                    (informer, error) -> {
                      if (error != null && informer.hasSynced()) {
                        LOG.errorf(error, "the watch of controller %s has broken", reconciler.name);
                        onBroken.run();
                      }
                    }));
  }

  private ResolvedControllerConfiguration<T> configuration(ConfigurationService service) {
    return new ResolvedControllerConfiguration<>(
        reconciler.name,
        /* generationAware= */ false,
        reconciler.getClass().getName(),
        new GenericRetry()
            .withoutMaxAttempts()
            .setInitialInterval(1_000)
            .setIntervalMultiplier(2)
            .setMaxInterval(15_000),
        reconciler
            .minimumInterval()
            .map(interval -> new LinearRateLimiter(interval, 1))
            .orElseGet(LinearRateLimiter::deactivatedRateLimiter),
        resyncPeriod.orElse(null),
        /* finalizer= */ null,
        /* configurations= */ null,
        /* fieldManager= */ null,
        service,
        InformerConfiguration.builder(reconciler.type)
            .withName(reconciler.name)
            .withWatchAllNamespaces()
            .withItemStore(cache)
            .withInformerListLimit(Informers.PAGE)
            // Turns off the SDK's record of its own writes, and the thread that tidies it.
            .withComparableResourceVersions(false)
            .withOnUpdateFilter(
                (now, before) ->
                    !KindReconciler.passInputs(now).equals(KindReconciler.passInputs(before)))
            .buildForController(),
        // Deletions too: finalizers are the reconciler's, since a paused resource must keep them.
        /* triggerReconcilerOnAllEvents= */ true,
        /* workflowSpec= */ null);
  }

  /**
   * The SDK's metrics interface is the only view into its queue. This measures nothing: {@link
   * Passes} does, under Kamaji's names.
   */
  private final class Hooks implements Metrics {
    final LaneExecutor workers =
        new LaneExecutor(reconciler.name, defaults.concurrentReconciliationThreads());
    private volatile @Nullable Controller<?> controller;

    @Override
    public void controllerRegistered(Controller<? extends HasMetadata> registered) {
      controller = registered;
    }

    /** The SDK calls this on the thread that then submits the pass, which names no resource. */
    @Override
    public void reconciliationSubmitted(
        HasMetadata resource, @Nullable RetryInfo retry, Map<String, Object> metadata) {
      ResourceID id = ResourceID.fromResource(resource);
      try {
        if (reconciler.isActive()) {
          submittedEarly.remove(id);
          reconciler.lane(id).ifPresent(workers::routeNextTo);
        } else {
          submittedEarly.add(id);
        }
      } catch (RuntimeException e) {
        // If this threw, the SDK would wait for ever for a pass that it never submitted.
        LOG.debugf(e, "cannot choose a lane for %s", resource.getMetadata().getName());
      }
    }

    /**
     * When the pass for a deletion ends, the SDK drops every event that came meanwhile, even that
     * of a new resource with the same name.
     */
    @Override
    public void cleanupDone(ResourceID id, Map<String, Object> metadata) {
      announceIfCached(id);
    }

    /** Unlike a wake-up, this reaches a resource of which the SDK has no record. */
    void announceIfCached(ResourceID id) {
      Controller<?> owner = requireNonNull(controller);
      owner
          .getEventSourceManager()
          .getControllerEventSource()
          .get(id)
          .map(resource -> new ResourceEvent(ResourceAction.ADDED, id, resource))
          .ifPresent(owner.getEventProcessor()::handleEvent);
    }
  }

  /** The SDK applies its retry policy only after an exception. */
  private static final class BackOff extends RuntimeException {
    BackOff() {
      super(null, null, false, false);
    }
  }

  /** The SDK would copy each resource through JSON, which no pass needs. */
  private static final class NoCopy implements Cloner {
    @Override
    public <R extends HasMetadata> R clone(R resource) {
      return resource;
    }
  }
}
