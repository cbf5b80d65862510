package io.kamaji.webhook;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * A replica is ready when it can answer admission, which implies that its caches are full. No other
 * check counts, since an unready replica is taken out of the webhook's Service.
 */
@Readiness
@Singleton
record WebhookReadiness(WebhookServer webhook) implements HealthCheck {
  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("webhook").status(webhook.isServing()).build();
  }
}
