package io.kamaji.cli.manager;

import io.kamaji.config.WakerSettings;
import io.kamaji.waker.ManagementApi;
import io.kamaji.waker.TenantPorts;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.QuarkusApplication;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;

/** How a waker starts. It needs no lease, since any number of them can work side by side. */
@Singleton
public record Waker(
    Lifetime lifetime,
    WakerSettings settings,
    Vertx vertx,
    ManagementApi cluster,
    MeterRegistry registry)
    implements QuarkusApplication {
  @Override
  public int run(String... args) {
    return lifetime.run(
        settings.namespace(),
        () -> {
          TenantPorts ports = new TenantPorts(vertx, cluster, settings, registry);
          cluster.watch(ports::follow);
          ports.follow().toCompletionStage().toCompletableFuture().join();
          lifetime.readyWhen(() -> true);
        });
  }
}
