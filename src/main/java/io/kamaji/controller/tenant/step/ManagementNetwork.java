package io.kamaji.controller.tenant.step;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpecBuilder;
import io.fabric8.kubernetes.api.model.NodeStatusBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.networking.v1.ServiceCIDR;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.network.ManagementRanges;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tracks the address ranges of the management cluster, which tenants' egress rules exclude. Its
 * watches start when the first tenant needs such rules.
 */
@Singleton
final class ManagementNetwork {
  /**
   * Changes are collected for this long: nodes come in batches, and each change rewrites every
   * tenant's policy.
   */
  private static final Duration BATCH = Duration.ofSeconds(2);

  private final Cache<Node> nodes = Cache.trimming(ManagementNetwork::keepAddresses);
  private final Cache<ServiceCIDR> serviceRanges = new Cache<>();

  /** The API servers of a managed cluster are not at the address of any Node. */
  private final Cache<EndpointSlice> apiServers = new Cache<>();

  private final Deque<Runnable> unstarted = new ArrayDeque<>();
  private final AtomicBoolean refreshDue = new AtomicBoolean();
  private final List<String> configured;
  private final TenantWakeups wakeups;
  private volatile ManagementRanges ranges = ManagementRanges.UNKNOWN;

  ManagementNetwork(KubernetesClient client, Settings settings, TenantWakeups wakeups) {
    this.configured = settings.managementCidrs();
    this.wakeups = wakeups;
    unstarted.add(() -> Informers.runChecked(client.nodes(), nodes));
    unstarted.add(() -> watchServiceRanges(client));
    unstarted.add(
        () ->
            Informers.runChecked(
                client
                    .resources(EndpointSlice.class)
                    .inNamespace("default")
                    .withField("metadata.name", "kubernetes"),
                apiServers));
    unstarted.add(this::read);

    // Only these parts are compared, so a Node's heartbeat causes no refresh.
    refreshOn(nodes, node -> List.of(node.getSpec(), node.getStatus()));
    refreshOn(serviceRanges, ServiceCIDR::getSpec);
    refreshOn(apiServers, EndpointSlice::getEndpoints);
  }

  ManagementRanges ranges() {
    synchronized (unstarted) {
      while (!unstarted.isEmpty()) {
        unstarted.element().run();
        unstarted.remove();
      }
    }
    return ranges;
  }

  private void watchServiceRanges(KubernetesClient client) {
    try {
      Informers.runChecked(client.resources(ServiceCIDR.class), serviceRanges);
    } catch (KubernetesClientException e) {
      // ServiceCIDRs are served from Kubernetes 1.33. The rules work without them, because a policy
      // is applied to the address of the pod behind a Service.
      if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
        throw e;
      }
    }
  }

  private <T extends HasMetadata> void refreshOn(Cache<T> cache, Function<T, ?> part) {
    cache.onChange(
        change -> {
          if (change.alters(part) && !refreshDue.getAndSet(true)) {
            Threads.after(BATCH, Runnable::run, this::refresh);
          }
        });
  }

  private void refresh() {
    refreshDue.set(false);
    if (read()) {
      wakeups.wakeThoseWithEgressRules();
    }
  }

  /** Computes the ranges from the caches, and returns whether they have changed. */
  private synchronized boolean read() {
    Stream<String> services =
        serviceRanges.values().flatMap(range -> range.getSpec().getCidrs().stream());
    Stream<String> servers =
        apiServers
            .values()
            .flatMap(slice -> slice.getEndpoints().stream())
            .flatMap(endpoint -> endpoint.getAddresses().stream());
    ManagementRanges before = ranges;
    ranges =
        ManagementRanges.of(
            nodes.values().toList(),
            Stream.of(configured.stream(), services, servers).flatMap(texts -> texts).toList());
    return !ranges.equals(before);
  }

  /** Drops a Node's images, conditions and metadata, which are nearly all of its size. */
  private static void keepAddresses(Node node) {
    node.getMetadata().setLabels(new LinkedHashMap<>());
    node.getMetadata().setAnnotations(new LinkedHashMap<>());
    node.setSpec(new NodeSpecBuilder().withPodCIDRs(node.getSpec().getPodCIDRs()).build());
    node.setStatus(new NodeStatusBuilder().withAddresses(node.getStatus().getAddresses()).build());
  }
}
