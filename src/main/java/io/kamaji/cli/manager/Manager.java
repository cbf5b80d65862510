package io.kamaji.cli.manager;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.backup.BackupLoop;
import io.kamaji.controller.capi.ProviderActivation;
import io.kamaji.controller.etcd.BundledEtcd;
import io.kamaji.controller.generator.GeneratorLoop;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.CrdInstaller;
import io.kamaji.webhook.WebhookServer;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;

/** The order in which the manager starts and stops. */
@Singleton
public final class Manager implements QuarkusApplication {
  private static final Logger LOG = Logger.getLogger(Manager.class);

  private final Settings settings;
  private final KubernetesClient client;
  private final Caches caches;
  private final Operator operator;
  private final WebhookServer webhook;

  private final BundledEtcd bundledEtcd;
  private final GeneratorLoop generators;
  private final BackupLoop backups;
  private final Leadership leadership;
  private final Optional<ProviderActivation> provider;
  private final Lifetime lifetime;

  Manager(
      Settings settings,
      KubernetesClient client,
      Caches caches,
      Operator operator,
      WebhookServer webhook,
      BundledEtcd bundledEtcd,
      GeneratorLoop generators,
      BackupLoop backups,
      Leadership leadership,
      Instance<ProviderActivation> provider,
      Lifetime lifetime) {
    this.settings = settings;
    this.client = client;
    this.caches = caches;
    this.operator = operator;
    this.webhook = webhook;

    this.bundledEtcd = bundledEtcd;
    this.generators = generators;
    this.backups = backups;
    this.leadership = leadership;
    this.provider = settings.provider().map(unused -> provider.get());
    this.lifetime = lifetime;
  }

  @Override
  public int run(String... args) {
    lifetime.atEnd(this::stop);
    return lifetime.run(this::start);
  }

  private void stop() {
    provider.ifPresent(ProviderActivation::stop);
    operator.stop();
    leadership.resign();
  }

  private void start() {

    // The small CRD goes first and alone, so that a wrong kubeconfig fails once and plainly.
    installCrd(DataStore.class);
    CompletableFuture<Void> builtInKinds =
        CompletableFuture.runAsync(
            () -> {
              caches.start(client);
              provider.ifPresent(ProviderActivation::createCrds);
            },
            Threads.unbounded("start"));
    installCrd(TenantControlPlane.class);
    operator.start();
    builtInKinds.join();
    webhook.start();
    bundledEtcd.start();
    // Their CRD is installed there too, since admission does not need it.
    leadership.onAcquired(generators::start);
    leadership.onAcquired(backups::start);
    provider.ifPresent(loop -> leadership.onAcquired(loop::start));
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

  private void installCrd(Class<? extends HasMetadata> type) {
    if (settings.installCrds()) {
      new CrdInstaller(client).install(type);
    }
  }
}
