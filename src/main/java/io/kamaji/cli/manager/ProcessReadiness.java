package io.kamaji.cli.manager;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * A process is ready when it can serve its one Service: admission, or for a waker the tenants'
 * ports. No other check counts, since an unready pod is taken out of that Service.
 */
@Readiness
@Singleton
record ProcessReadiness(Lifetime lifetime) implements HealthCheck {
  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("serving").status(lifetime.isReady()).build();
  }
}
