package io.kamaji.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves a tenant between two etcds. The freeze is the longest time between two writes that a client
 * of the tenant saw succeed.
 */
final class MigrationBenchmark {
  private static final String NAME = "moved";
  private static final String CONFIG_MAP =
      "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"load-%d\","
          + "\"namespace\":\"default\"},\"data\":{\"load\":\"%s\"}}";
  private static final int KEYS_IN_A_TRANSACTION = 128;

  private MigrationBenchmark() {}

  static void measure(ClusterFixture cluster, int keys) {
    Stores.Store<Etcd> source = cluster.startEtcd();
    Stores.Store<Etcd> target = cluster.startEtcd();
    String spec = "{dataStore: %s, dataStoreSchema: %s}".formatted(source.name(), NAME);
    Tenant tenant = new Tenant(cluster.kubectl, ClusterFixture.tenant(NAME, 0, spec)).create();
    cluster.await("deployment/" + NAME, "create");
    load(source.server(), keys);
    cluster.kubectl.run("scale", "tcp/" + NAME, "--replicas=1");
    tenant.awaitReady();
    tenant.inside().run("get", "configmap", "load-" + (keys - 1));
    tenant.inside().run("create", "configmap", "pulse");
    KubeconfigClient inside = cluster.signIn(NAME, "admin.conf");

    // A new process, so that its peak is this move's.
    OperatorPod.replace();
    Timing.pause(Timing.REST);
    System.out.printf("%d keys, before: %s%n", keys, ProcessMemory.parse(OperatorPod.procStatus()));

    List<Instant> writes = new ArrayList<>();
    writeUntil(inside, writes, CompletableFuture.completedFuture(null));
    CompletableFuture<Map<String, String>> phases =
        CompletableFuture.supplyAsync(() -> move(cluster, tenant, target.name()));
    writeUntil(inside, writes, phases);

    System.out.printf("%d keys, after: %s%n", keys, ProcessMemory.parse(OperatorPod.procStatus()));
    System.out.printf("%d keys: writes were frozen for %.1f s%n", keys, longestGap(writes));
    phases.join().forEach((phase, since) -> System.out.printf("  %s %s%n", phase, since));
    tenant.inside().run("get", "configmap", "load-" + (keys - 1));
  }

  /** ConfigMaps of 2 KB as JSON, which an API server reads as well as its own encoding. */
  private static void load(Etcd etcd, int keys) {
    Random random = new Random(1);
    byte[] noise = new byte[1440];
    for (int first = 0; first < keys; first += KEYS_IN_A_TRANSACTION) {
      // etcdctl reads conditions, then requests, then requests for failure, each up to a blank
      // line.
      StringBuilder transaction = new StringBuilder("\n");
      for (int key = first; key < Math.min(keys, first + KEYS_IN_A_TRANSACTION); key++) {
        random.nextBytes(noise);
        String value = CONFIG_MAP.formatted(key, Base64.getEncoder().encodeToString(noise));
        transaction.append(
            "put /%s/configmaps/default/load-%d %s\n".formatted(NAME, key, Json.write(value)));
      }
      etcd.as(Etcd.ROOT, transaction + "\n\n", "txn").text();
    }
  }

  /** Returns each phase of the completed move, with the time at which it began. */
  private static Map<String, String> move(ClusterFixture cluster, Tenant tenant, String target) {
    String tenants =
        "/apis/kamaji.clastix.io/v1alpha1/namespaces/" + cluster.namespace + "/tenantcontrolplanes";
    Map<String, String> phases = new LinkedHashMap<>();
    try (Stream<JsonNode> watch = cluster.management.watch(tenants, NAME)) {
      tenant.patch("spec: {dataStore: " + target + "}");
      Iterator<JsonNode> events = watch.iterator();
      while (!phases.containsKey("Completed") && events.hasNext()) {
        JsonNode migration = events.next().at("/object/status/storage/migration");
        if (migration.has("phase")) {
          phases.putIfAbsent(migration.path("phase").asText(), migration.path("since").asText());
        }
      }
    }
    assertThat(phases).containsKey("Completed");
    return phases;
  }

  /** Writes five times a second, until a write has succeeded after the work was done. */
  private static void writeUntil(
      KubeconfigClient inside, List<Instant> successes, CompletableFuture<?> work) {
    Timing.pollingEvery(200)
        .until(
            () -> {
              boolean done = work.isDone();
              String patch = "{\"data\": {\"at\": \"" + Instant.now() + "\"}}";
              if (!inside.succeeds("PATCH", "/api/v1/namespaces/default/configmaps/pulse", patch)) {
                return false;
              }
              successes.add(Instant.now());
              return done;
            });
  }

  private static double longestGap(List<Instant> times) {
    return IntStream.range(1, times.size())
        .mapToDouble(index -> Timing.seconds(times.get(index - 1), times.get(index)))
        .max()
        .orElseThrow();
  }
}
