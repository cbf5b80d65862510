package io.kamaji.cli.manager;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.controller.capi.ProviderActivation;
import io.kamaji.kube.cache.Caches;
import io.kamaji.webhook.WebhookServer;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.inject.Singleton;
import java.util.stream.Stream;

/** The order in which a provider on its own starts and stops. */
@Singleton
public final class Provider implements QuarkusApplication {
  private final Lifetime lifetime;
  private final KubernetesClient client;
  private final Caches caches;
  private final WebhookServer webhook;
  private final ProviderActivation loop;

  Provider(
      Lifetime lifetime,
      KubernetesClient client,
      Caches caches,
      WebhookServer webhook,
      ProviderActivation loop) {
    this.lifetime = lifetime;
    this.client = client;
    this.caches = caches;
    this.webhook = webhook;

    this.loop = loop;
  }

  @Override
  public int run(String... args) {
    lifetime.atEnd(loop::stop);
    return lifetime.run(
        () -> {
          caches.startSecrets(
              client,
              Stream.concat(
                      ProviderActivation.SOURCES.stream(),
                      Stream.of(WebhookServer.SECRET_COMPONENT))
                  .toArray(String[]::new));
          webhook.start();
          loop.start();
        });
  }
}
