package io.kamaji.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.config.ProviderSettings;
import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Keeps the operator's CA in the {@code caBundle} of its webhook configurations. */
@Singleton
final class CaBundleInjector {
  private final Cache<MutatingWebhookConfiguration> mutating = new Cache<>();
  private final Cache<ValidatingWebhookConfiguration> validating = new Cache<>();
  private final KubernetesClient client;
  private final Settings settings;
  private final Leadership leadership;

  CaBundleInjector(KubernetesClient client, Settings settings, Leadership leadership) {
    this.client = client;
    this.settings = settings;
    this.leadership = leadership;
  }

  void watch(Runnable onChange) {
    leadership.onAcquired(onChange);
    mutating.onChange(change -> onChange.run());
    validating.onChange(change -> onChange.run());
    boolean alone = settings.isProviderAlone();
    if (!alone) {
      Informers.run(
          client
              .resources(MutatingWebhookConfiguration.class)
              .withField("metadata.name", "kamaji-mutating-webhook-configuration"),
          mutating);
    }
    Informers.run(
        client
            .resources(ValidatingWebhookConfiguration.class)
            .withField(
                "metadata.name",
                alone ? ProviderSettings.OWN_WEBHOOKS : "kamaji-validating-webhook-configuration"),
        validating);
  }

  void publish(ServingCertificate.Served served) {
    mutating.values().forEach(found -> publish(served, found, mutating, CaBundleInjector::clients));
    validating
        .values()
        .forEach(found -> publish(served, found, validating, CaBundleInjector::clients));
  }

  private static Stream<WebhookClientConfig> clients(MutatingWebhookConfiguration hooks) {
    return hooks.getWebhooks().stream().map(MutatingWebhook::getClientConfig);
  }

  private static Stream<WebhookClientConfig> clients(ValidatingWebhookConfiguration hooks) {
    return hooks.getWebhooks().stream().map(ValidatingWebhook::getClientConfig);
  }

  private <T extends HasMetadata> void publish(
      ServingCertificate.Served served,
      T found,
      Cache<T> cache,
      Function<T, Stream<WebhookClientConfig>> hooks) {
    // Leave the bundle to cert-manager where it injects one: it learns of a new CA before the
    // mounted files change, and it must take the bundle back in a rollback to Kamaji.
    boolean injected =
        found.getMetadata().getAnnotations().keySet().stream()
            .anyMatch(key -> key.startsWith("cert-manager.io/inject-ca-from"));
    if (injected || served.authority().isEmpty()) {
      return;
    }
    T copy =
        client
            .getKubernetesSerialization()
            .clone(cache.find(null, found.getMetadata().getName()).orElse(found));
    List<WebhookClientConfig> stale =
        hooks
            .apply(copy)
            .filter(this::callsUs)
            .filter(hook -> !bundleFor(hook, served).equals(hook.getCaBundle()))
            .toList();
    if (!stale.isEmpty()) {
      stale.forEach(hook -> hook.setCaBundle(bundleFor(hook, served)));
      cache.remember(client.resource(copy).update());
    }
  }

  /**
   * A follower only adds its CA. The leader may still be Kamaji's pod, whose CA must stay trusted
   * while it answers.
   */
  private String bundleFor(WebhookClientConfig hook, ServingCertificate.Served served) {
    String bundle = served.authority();
    if (!leadership.isHeld()) {
      String present =
          new String(Base64.getDecoder().decode(requireNonNullElse(hook.getCaBundle(), "")), UTF_8);
      bundle = present.contains(bundle) ? present : (present + "\n" + bundle).stripLeading();
    }
    return Base64.getEncoder().encodeToString(bundle.getBytes(UTF_8));
  }

  private boolean callsUs(WebhookClientConfig hook) {
    return hook.getService() == null
        || (settings.namespace().equals(hook.getService().getNamespace())
            && settings.webhook().serviceName().equals(hook.getService().getName()));
  }
}
