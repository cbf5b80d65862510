package io.kamaji.controller.generator;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.write.CrdInstaller;
import io.kamaji.model.generator.GeneratedSecret;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What only generators need to see, and everything that starts a pass over them. */
@Singleton
final class GeneratorWatches {
  /** Kamaji's generator may still be writing status too, and must not be answered at once. */
  private static final Duration AFTER_STATUS_CHANGE = Duration.ofSeconds(10);

  private record Namespaces(Cache<Namespace> cache, SharedIndexInformer<Namespace> informer) {}

  final Cache<KubeconfigGenerator> generators = new Cache<>();

  private final Semaphore changes = new Semaphore(0);
  private final KubernetesClient client;
  private final Caches caches;
  private final Settings settings;
  private boolean open;
  private @Nullable Namespaces namespaces;

  GeneratorWatches(KubernetesClient client, Caches caches, Settings settings) {
    this.client = client;
    this.caches = caches;
    this.settings = settings;
  }

  /** Fills {@link #generators}, once. False while the cluster lacks their CRD. */
  boolean open() {
    if (open) {
      return true;
    }
    if (settings.installCrds()) {
      new CrdInstaller(client).install(KubeconfigGenerator.class);
    }
    try {
      // An informer whose first list fails would log a stack trace at each attempt.
      client
          .resources(KubeconfigGenerator.class)
          .list(new ListOptionsBuilder().withLimit(1L).build());
    } catch (KubernetesClientException e) {
      if (ApiErrors.isGone(e)) {
        return false;
      }
      throw e;
    }
    Informers.run(client.resources(KubeconfigGenerator.class), generators);
    listen();
    open = true;
    return true;
  }

  /** Returns when the namespaces are known, and throws if they cannot be listed. */
  void followNamespaces() {
    if (namespaces == null) {
      Cache<Namespace> cache = new Cache<>();
      cache.onChange(change -> changes.release());
      namespaces = new Namespaces(cache, Informers.run(client.namespaces(), cache));
    }
  }

  void forgetNamespaces() {
    if (namespaces != null) {
      namespaces.informer().close();
      namespaces = null;
    }
  }

  Optional<Namespace> namespaceOf(TenantControlPlane tenant) {
    return Optional.ofNullable(namespaces)
        .flatMap(known -> known.cache().find(null, tenant.getMetadata().getNamespace()));
  }

  /** Waits until something has changed since the last call, or for this long. */
  void awaitChange(Duration limit) throws InterruptedException {
    if (changes.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      changes.drainPermits();
    }
  }

  private void listen() {
    generators.onChange(
        change -> {
          if (change
              .before()
              .map(GeneratorWatches::orders)
              .equals(change.after().map(GeneratorWatches::orders))) {
            Threads.after(AFTER_STATUS_CHANGE, Runnable::run, changes::release);
          } else {
            changes.release();
          }
        });
    // With no generator, only a Secret that one has left behind is a reason for a pass.
    caches.tenants.onChange(
        change -> {
          ObjectMeta tenant = change.object().getMetadata();
          if (generators.size() > 0
              || caches
                  .secrets
                  .withNamePrefix(tenant.getNamespace(), tenant.getName() + "-")
                  .anyMatch(GeneratorWatches::isGenerated)) {
            changes.release();
          }
        });
    caches.secrets.onChange(
        change -> {
          if (generators.size() > 0 || isGenerated(change.object())) {
            changes.release();
          }
        });
  }

  static boolean isGenerated(Secret secret) {
    return GeneratedSecret.originOf(secret).isPresent();
  }

  /** All of a generator that decides what a pass does. */
  static List<?> orders(KubeconfigGenerator generator) {
    return Arrays.asList(
        generator.getMetadata().getUid(),
        generator.getMetadata().getGeneration(),
        generator.getMetadata().getAnnotations(),
        generator.getMetadata().getDeletionTimestamp());
  }
}
