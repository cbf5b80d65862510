package io.kamaji.cli.manager;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.config.InformerStoppedHandler;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.datastore.DataStoreReconciler;
import io.kamaji.controller.tenant.TenantReconciler;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.Informers;
import io.kamaji.runtime.Successors;
import io.quarkiverse.operatorsdk.runtime.QuarkusConfigurationService;
import io.quarkiverse.operatorsdk.runtime.QuarkusControllerConfiguration;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Registers the reconcilers with the Operator SDK, whose informers fill our own caches. */
final class Controllers {
  private static final Logger LOG = Logger.getLogger(Controllers.class);

  private Controllers() {}

  @Produces
  @Singleton
  static Operator operator(
      QuarkusConfigurationService service,
      TenantReconciler tenants,
      DataStoreReconciler dataStores,
      Caches caches,
      Settings settings) {
    ConfigurationService running =
        ConfigurationService.newOverriddenConfigurationService(
            service,
            changed ->
                changed
                    .withKubernetesClient(service.getKubernetesClient())
                    .withResourceCloner(new NoCopy()));
    Informers.bound(
        service.getKubernetesClient().resources(TenantControlPlane.class).inAnyNamespace(),
        caches.tenants);
    Operator operator = new Operator(running);
    operator.register(
        tenants,
        new OnEveryEvent<>(
            running, service.getConfigurationFor(tenants), caches.tenants, settings));
    operator.register(
        dataStores,
        new OnEveryEvent<>(
            running, service.getConfigurationFor(dataStores), caches.dataStores, settings));
    return operator;
  }

  @Produces
  @Singleton
  @Unremovable
  static InformerStoppedHandler exitWhenBlind() {
    return (informer, error) -> {
      if (error != null && informer.hasSynced()) {
        LOG.error(
            "a watch has stopped for good; exiting so that the operator starts afresh", error);
        Quarkus.asyncExit(1);
      }
    };
  }

  @Produces
  @Singleton
  @Unremovable
  static Metrics successors() {
    return new Successors();
  }

  /**
   * Calls the reconciler for deletions too: finalizers are ours, as a paused resource keeps them.
   */
  private static final class OnEveryEvent<T extends HasMetadata>
      extends QuarkusControllerConfiguration<T> {
    private final ConfigurationService service;

    OnEveryEvent(
        ConfigurationService service,
        QuarkusControllerConfiguration<T> declared,
        Cache<T> cache,
        Settings settings) {
      super(
          InformerConfiguration.builder(declared.getResourceClass())
              .withName(declared.getName())
              .withWatchAllNamespaces()
              .withItemStore(cache)
              .withInformerListLimit(Informers.PAGE)
              .withOnUpdateFilter(Controllers::changedBeyondStatus)
              .buildForController(),
          declared.getName(),
          /* generationAware= */ false,
          declared.getAssociatedReconcilerClassName(),
          new GenericRetry().setMaxAttempts(-1).setInitialInterval(1000).setMaxInterval(30_000),
          declared.getRateLimiter(),
          settings.resyncPeriod(),
          declared.getFinalizerName(),
          declared.fieldManager(),
          declared.getWorkflow(),
          declared.getResourceTypeName(),
          declared.getResourceClass());
      this.service = service;
    }

    @Override
    public ConfigurationService getConfigurationService() {
      return service;
    }

    // The extension drops the annotation's attribute of this name.
    @Override
    public boolean triggerReconcilerOnAllEvents() {
      return true;
    }
  }

  /** A reconciler reads only the name of the resource that it is handed. */
  private static final class NoCopy implements Cloner {
    @Override
    public <R extends HasMetadata> R clone(R resource) {
      return resource;
    }
  }

  private static boolean changedBeyondStatus(HasMetadata now, HasMetadata before) {
    Function<ObjectMeta, List<?>> inputs =
        metadata ->
            Arrays.asList(
                metadata.getUid(),
                metadata.getGeneration(),
                metadata.getAnnotations(),
                metadata.getFinalizers(),
                metadata.getDeletionTimestamp());
    return !inputs.apply(now.getMetadata()).equals(inputs.apply(before.getMetadata()))
        || !Unreadable.in(now).equals(Unreadable.in(before));
  }
}
