package io.kamaji.cli.manager;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.config.Settings;
import io.kamaji.controller.capi.ProviderActivation;
import io.kamaji.kube.cache.Caches;
import io.kamaji.runtime.Controllers;
import io.kamaji.webhook.WebhookServer;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.inject.Singleton;
import java.util.stream.Stream;

/** The order in which a provider on its own starts and stops. */
@Singleton
public record Provider(
    Lifetime lifetime,
    Settings settings,
    KubernetesClient client,
    Caches caches,
    WebhookServer webhook,
    Controllers controllers,
    ProviderActivation provider)
    implements QuarkusApplication {
  @Override
  public int run(String... args) {
    lifetime.atEnd(provider::stop);
    lifetime.atEnd(controllers::stop);
    lifetime.readyWhen(webhook::isServing);
    return lifetime.run(
        settings.namespace(),
        () -> {
          provider.registerController();
          caches.startSecrets(
              client,
              Stream.concat(
                      ProviderActivation.COPIED_COMPONENTS.stream(),
                      Stream.of(WebhookServer.SECRET_COMPONENT))
                  .toArray(String[]::new));
          webhook.start();
          provider.start();
        });
  }
}
