package io.kamaji.kube.ondemand;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Labels;
import io.kamaji.api.gateway.Gateway;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.api.monitoring.PodMonitor;
import io.kamaji.config.Settings;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/**
 * Caches that only a tenant's pass reads. The first pass fills them, so the start need not wait.
 */
@Singleton
public final class PassCaches {
  public final Cache<Ingress> ingresses = new Cache<>();

  /** All PodDisruptionBudgets, not only ours, since a user's own budget replaces ours. */
  public final Cache<PodDisruptionBudget> budgets = new Cache<>();

  public final Cache<NetworkPolicy> policies = Cache.packing(NetworkPolicy.class);

  /** Empty if the operator has no wakers. */
  public final Cache<Pod> wakers = new Cache<>();

  public final Cache<EndpointSlice> wakerSlices = new Cache<>();
  public final OptionalKind<TlsRoute> routes;
  public final OptionalKind<Gateway> gateways;
  public final OptionalKind<PodMonitor> podMonitors;

  private final Deque<Runnable> unstarted = new ArrayDeque<>();

  PassCaches(KubernetesClient client, Settings settings) {

    Map<String, String> ours = Map.of(Labels.PROJECT, Labels.PROJECT_VALUE);
    routes =
        new OptionalKind<>(
            client,
            HasMetadata.getFullResourceName(TlsRoute.class),
            crd -> TlsRoute.VERSIONS,
            version -> client.resources(routeType(version)),
            new Cache<>());
    routes.watchOnly(ours);
    gateways = new OptionalKind<>(client, Gateway.class, new Cache<>());
    podMonitors = new OptionalKind<>(client, PodMonitor.class, new Cache<>());
    podMonitors.watchOnly(ours);
    unstarted.add(
        () ->
            Informers.runChecked(
                client.resources(Ingress.class).inAnyNamespace().withLabels(ours), ingresses));
    unstarted.add(
        () ->
            Informers.runChecked(
                client.resources(PodDisruptionBudget.class).inAnyNamespace(), budgets));
    unstarted.add(
        () ->
            Informers.runChecked(
                client.resources(NetworkPolicy.class).inAnyNamespace().withLabels(ours), policies));
    settings
        .waker()
        .ifPresent(
            name -> {
              // A tenant in this namespace could give its pods the wakers' label, but cannot shed
              // its own.
              var pods =
                  client
                      .pods()
                      .inNamespace(settings.namespace())
                      .withLabel(Labels.WAKER, name)
                      .withoutLabel(Labels.NAME);
              unstarted.add(() -> Informers.runChecked(pods, wakers));
            });
    unstarted.add(
        () ->
            Informers.runChecked(
                client.resources(EndpointSlice.class).inAnyNamespace().withLabels(ours),
                wakerSlices));
  }

  @SuppressWarnings("unchecked") // The informer only reads, and each version is a TlsRoute.
  private static Class<TlsRoute> routeType(String version) {
    return (Class<TlsRoute>) TlsRoute.of(version).getClass();
  }

  /**
   * Returns once the built-in kinds are cached. After a failure, the next call goes on from there.
   */
  public synchronized void fill() {
    while (!unstarted.isEmpty()) {
      unstarted.element().run();
      unstarted.remove();
    }
  }
}
