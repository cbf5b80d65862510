package io.kamaji.cli.manager;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.backup.BackupReconciler;
import io.kamaji.controller.backup.ListingReconciler;
import io.kamaji.controller.backup.LocationReconciler;
import io.kamaji.controller.backup.ScheduleReconciler;
import io.kamaji.controller.backup.restore.RestoreReconciler;
import io.kamaji.controller.capi.ProviderActivation;
import io.kamaji.controller.datastore.DataStoreReconciler;
import io.kamaji.controller.etcd.BundledEtcd;
import io.kamaji.controller.fleet.ClassReconciler;
import io.kamaji.controller.generator.GeneratorReconciler;
import io.kamaji.controller.tenant.TenantReconciler;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.ManagerGauges;
import io.kamaji.runtime.Controllers;
import io.kamaji.webhook.WebhookServer;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;

/** The order in which the manager starts and stops. */
@Singleton
public final class Manager implements QuarkusApplication {
  private static final Logger LOG = Logger.getLogger(Manager.class);

  @Singleton
  record Reconcilers(
      TenantReconciler tenants,
      DataStoreReconciler dataStores,
      GeneratorReconciler generators,
      LocationReconciler locations,
      BackupReconciler backups,
      ScheduleReconciler schedules,
      RestoreReconciler restores,
      ListingReconciler listings,
      ClassReconciler classes) {}

  private final Settings settings;
  private final KubernetesClient client;
  private final Caches caches;
  private final Controllers controllers;
  private final Reconcilers reconcilers;
  private final WebhookServer webhook;

  private final BundledEtcd bundledEtcd;

  private final Leadership leadership;
  private final Optional<ProviderActivation> provider;
  private final ManagerGauges gauges;
  private final Lifetime lifetime;

  Manager(
      Settings settings,
      KubernetesClient client,
      Caches caches,
      Controllers controllers,
      Reconcilers reconcilers,
      WebhookServer webhook,
      BundledEtcd bundledEtcd,
      Leadership leadership,
      Instance<ProviderActivation> provider,
      ManagerGauges gauges,
      Lifetime lifetime) {
    this.gauges = gauges;
    this.settings = settings;
    this.client = client;
    this.caches = caches;
    this.controllers = controllers;
    this.reconcilers = reconcilers;
    this.webhook = webhook;

    this.bundledEtcd = bundledEtcd;

    this.leadership = leadership;
    this.provider = settings.provider().map(unused -> provider.get());
    this.lifetime = lifetime;
  }

  @Override
  public int run(String... args) {
    lifetime.atEnd(this::stop);
    lifetime.readyWhen(webhook::isServing);
    return lifetime.run(settings.namespace(), this::start);
  }

  private void stop() {
    provider.ifPresent(ProviderActivation::stop);
    controllers.stop();
    leadership.resign();
  }

  private void start() {
    gauges.register();
    provider.ifPresent(ProviderActivation::registerController);
    // The small CRD goes first and alone, so that a wrong kubeconfig fails once and plainly.
    controllers.installCrd(DataStore.class);
    CompletableFuture<Void> builtInKinds =
        CompletableFuture.runAsync(
            () -> {
              caches.start(client);
              provider.ifPresent(ProviderActivation::createCrds);
            },
            Threads.unbounded("start"));
    controllers.installCrd(TenantControlPlane.class);
    controllers.start(reconcilers.dataStores());
    controllers.start(reconcilers.tenants());
    builtInKinds.join();
    webhook.start();
    bundledEtcd.start();
    controllers.startOnLeader("TenantClasses", List.of(reconcilers.classes()));
    controllers.startOnLeader("KubeconfigGenerators", List.of(reconcilers.generators()));
    // Together, since a schedule must see every backup and restore to know what it may delete.
    controllers.startOnLeader(
        "backups",
        List.of(
            reconcilers.locations(),
            reconcilers.backups(),
            reconcilers.schedules(),
            reconcilers.restores()));
    // Apart, so that backups go on in a cluster whose CRDs are from before this kind.
    controllers.startOnLeader("listings of archives", List.of(reconcilers.listings()));
    provider.ifPresent(activation -> leadership.onAcquired(activation::start));
    if (settings.leaderElection()) {
      leadership.campaign(
          client,
          settings.namespace(),
          () -> {
            LOG.error("lost the lease; exiting, since another replica may act now");
            Quarkus.asyncExit(1);
          });
    } else {
      leadership.assume();
    }
  }
}
