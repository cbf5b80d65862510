package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.config.ProviderSettings;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.condition.Text;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether a provider of ours is installed beside the manager. The manager then leaves the control
 * planes to it, so that its feature gates apply. It is known by its webhook configuration, which
 * only an administrator can create.
 */
@Singleton
final class SeparateProvider {
  /** How long it may be absent: an upgrade by clusterctl removes it and installs it again. */
  private static final Duration GRACE = Duration.ofSeconds(15);

  private final Cache<ValidatingWebhookConfiguration> configuration = new Cache<>();
  private final KubernetesClient client;
  private final Clock clock;
  private boolean watching;
  private boolean installed;
  private @Nullable Instant goneSince;

  SeparateProvider(KubernetesClient client, Clock clock) {
    this.client = client;
    this.clock = clock;
  }

  /** Calls back when the answer may differ. */
  boolean isInstalled(Runnable onChange) {
    if (!watching) {
      Informers.runChecked(
          client
              .resources(ValidatingWebhookConfiguration.class)
              .withField("metadata.name", ProviderSettings.OWN_WEBHOOKS),
          configuration);
      configuration.onChange(change -> onChange.run());
      watching = true;
    }
    if (configuration.size() > 0) {
      goneSince = null;
      // The provider writes the CA itself, so one that has never started does not count.
      installed |=
          configuration
              .values()
              .flatMap(found -> found.getWebhooks().stream())
              .anyMatch(hook -> Text.given(hook.getClientConfig().getCaBundle()).isPresent());
    } else if (installed && goneSince == null) {
      goneSince = clock.instant();
      Threads.after(GRACE.plusMillis(100), Runnable::run, onChange);
    } else if (goneSince != null && clock.instant().isAfter(goneSince.plus(GRACE))) {
      installed = false;
    }
    return installed;
  }
}
