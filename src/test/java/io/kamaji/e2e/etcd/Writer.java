package io.kamaji.e2e.etcd;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.e2e.support.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps writing ConfigMaps in a tenant, never retries, and remembers what was acknowledged. */
final class Writer implements AutoCloseable {

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final String prefix = "written-" + UUID.randomUUID().toString().substring(0, 8) + "-";
  private final KubernetesClient client;
  private final int objects;
  private final int bytes;

  /** The last round that was acknowledged for each object. */
  private final Map<String, Integer> acknowledged = new HashMap<>();

  private int round;
  private int writes;
  private Instant lastSuccess = Instant.now();
  private Duration longestRefusal = Duration.ZERO;

  /** It rewrites so many objects of this size in turn. */
  Writer(Tenant tenant, int objects, int bytes, Duration pause) {
    Config config = Config.fromKubeconfig(tenant.kubeconfig().toFile());
    config.setRequestRetryBackoffLimit(0);
    config.setHttpsProxy(null);
    client = new KubernetesClientBuilder().withConfig(config).build();
    this.objects = objects;
    this.bytes = bytes;
    var unused =
        timer.scheduleWithFixedDelay(this::write, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Every write makes a new object, so that the loss of any shows. */
  static Writer neighbour(Tenant tenant) {
    return new Writer(tenant, Integer.MAX_VALUE, 10, Duration.ofMillis(500));
  }

  synchronized int writes() {
    return writes;
  }

  void awaitWrites() {
    int before = writes();
    eventually("writes succeed").atMost(Duration.ofMinutes(6)).until(() -> writes() >= before + 3);
  }

  /** Stops, checks that no acknowledged write is lost, and returns the longest run of refusals. */
  Duration finish() throws InterruptedException {
    awaitWrites();
    timer.shutdown();
    assertThat(timer.awaitTermination(3, TimeUnit.MINUTES)).isTrue();
    Map<String, Integer> stored = new HashMap<>();
    for (ConfigMap map : client.configMaps().inNamespace("default").list().getItems()) {
      stored.put(
          map.getMetadata().getName(), Integer.parseInt(map.getData().getOrDefault("round", "0")));
    }
    assertThat(acknowledged)
        .allSatisfy(
            (name, last) -> assertThat(stored.get(name)).as(name).isGreaterThanOrEqualTo(last));
    System.out.printf("%d writes were kept; the longest refusal took %s%n", writes, longestRefusal);
    return longestRefusal;
  }

  @Override
  public void close() {
    timer.shutdownNow();
    client.close();
  }

  private void write() {
    round++;
    String name = prefix + round % objects;
    ConfigMap map =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace("default")
            .withName(name)
            .endMetadata()
            .addToData("round", Integer.toString(round))
            .addToData("ballast", "x".repeat(bytes))
            .build();
    try {
      client.resource(map).forceConflicts().serverSideApply();
    } catch (KubernetesClientException e) {
      return;
    }
    synchronized (this) {
      Instant now = Instant.now();
      longestRefusal = Collections.max(List.of(longestRefusal, Duration.between(lastSuccess, now)));
      lastSuccess = now;
      acknowledged.put(name, round);
      writes++;
    }
  }
}
