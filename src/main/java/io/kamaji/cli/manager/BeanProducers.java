package io.kamaji.cli.manager;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.Config;
import io.kamaji.config.ProviderSettings;
import io.kamaji.config.Settings;
import io.kamaji.config.WakerSettings;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ClientKeys;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import io.quarkus.kubernetes.client.KubernetesConfigCustomizer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Produces the beans that Quarkus cannot construct, and configures the management cluster's client.
 */
@Singleton
final class BeanProducers
    implements KubernetesClientObjectMapperCustomizer, KubernetesConfigCustomizer {
  private static volatile @Nullable Settings settings;
  private static volatile @Nullable WakerSettings wakerSettings;

  static void use(Settings parsed) {
    settings = parsed;
  }

  static void use(WakerSettings parsed) {
    wakerSettings = parsed;
  }

  @Produces
  @Singleton
  static WakerSettings wakerSettings() {
    return requireNonNull(wakerSettings, "the waker command has not run");
  }

  @Produces
  @Singleton
  static Settings settings() {
    return requireNonNull(settings, "the manager command has not run");
  }

  @Produces
  @Singleton
  static ProviderSettings provider(Settings settings) {
    return settings.provider().orElseThrow();
  }

  @Produces
  @Singleton
  static Clock clock() {
    return Clock.systemUTC();
  }

  @Override
  public void customize(Config config) {
    ClientKeys.configure(config);
  }

  // After a rollback, stored resources may hold the fields of a later release.
  @Override
  public void customize(ObjectMapper mapper) {
    Unreadable.tolerate(mapper.disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));
  }
}
