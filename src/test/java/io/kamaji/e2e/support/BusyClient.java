package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Keeps creating, deleting, and writing status and events inside a tenant, and watching as a
 * controller does. It never repeats a write, so it knows which were acknowledged.
 */
public final class BusyClient implements AutoCloseable {
  private static final List<String> NAMESPACES = List.of("default", "kube-system");
  private static final String LABEL = "example.com/busy";

  private final String run = "busy-" + UUID.randomUUID().toString().substring(0, 8);
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final KubernetesClient client;
  private final SharedIndexInformer<ConfigMap> watcher;
  private final ScheduledFuture<?> writing;
  private final Set<String> created = ConcurrentHashMap.newKeySet();
  private final Set<String> deleted = ConcurrentHashMap.newKeySet();
  private final Set<String> conditions = ConcurrentHashMap.newKeySet();
  private final Set<String> earlyEvents = ConcurrentHashMap.newKeySet();
  private final AtomicInteger refusals = new AtomicInteger();
  private final AtomicInteger wholeRounds = new AtomicInteger();
  private int round;

  public BusyClient(Tenant tenant) {
    Config config = Config.fromKubeconfig(tenant.kubeconfig().toFile());
    config.setRequestRetryBackoffLimit(0);
    config.setWatchReconnectInterval(100);
    config.setHttpsProxy(null);
    client = new KubernetesClientBuilder().withConfig(config).build();
    tenant.inside().run("create", "service", "externalname", run, "--external-name=example.com");
    // An API server that has just started may refuse a list, which would end the informer.
    watcher =
        client
            .configMaps()
            .inAnyNamespace()
            .withLabel(LABEL, run)
            .runnableInformer(0)
            .exceptionHandler((started, error) -> true);
    watcher.run();
    writing = timer.scheduleWithFixedDelay(this::writeRound, 0, 200, TimeUnit.MILLISECONDS);
    awaitWrites();
  }

  /** Call it after the move: writes must have been refused on the way, and must work again. */
  public void assertNothingWasLost() throws InterruptedException {
    awaitWrites();
    timer.shutdown();
    assertThat(timer.awaitTermination(3, TimeUnit.MINUTES)).isTrue();
    assertThat(refusals).hasPositiveValue();

    List<ConfigMap> stored =
        client.configMaps().inAnyNamespace().withLabel(LABEL, run).list().getItems();
    assertThat(namesOf(stored)).containsAll(created).doesNotContainAnyElementsOf(deleted);
    assertThat(stored)
        .allMatch(map -> map.getMetadata().getName().equals(map.getData().get("name")));
    assertThat(service().get().getStatus().getConditions())
        .extracting(Condition::getType)
        .containsAll(conditions);
    assertThat(client.v1().events().inNamespace("default").list().getItems())
        .anyMatch(event -> earlyEvents.contains(event.getMetadata().getName()));
    eventually("the watcher has seen every change")
        .untilAsserted(
            () -> assertThat(namesOf(watcher.getStore().list())).isEqualTo(namesOf(stored)));
  }

  @Override
  public void close() {
    timer.shutdownNow();
    watcher.close();
    client.close();
  }

  private void awaitWrites() {
    int before = wholeRounds.get();
    eventually("the client's writes succeed")
        .failFast(writing::isDone)
        .until(() -> wholeRounds.get() >= before + 5);
  }

  private void writeRound() {
    round++;
    int refusedBefore = refusals.get();
    for (String namespace : NAMESPACES) {
      ConfigMap fresh = configMap(namespace, round);
      attempt(() -> client.resource(fresh).create(), created, nameOf(fresh));
      // Old enough to lie on the other side of a short freeze.
      ConfigMap old = configMap(namespace, round / 2);
      // After a deletion that got no answer, the object may be there or not.
      if (round % 4 == 2 && created.remove(nameOf(old))) {
        attempt(() -> client.resource(old).delete(), deleted, nameOf(old));
      }
    }
    String type = "Round" + round;
    String patch =
        "{\"status\": {\"conditions\": [{\"type\": \"%s\", \"status\": \"True\", \"reason\": \"Written\", \"message\": \"\", \"lastTransitionTime\": \"2026-01-01T00:00:00Z\"}]}}"
            .formatted(type);
    attempt(
        () ->
            service()
                .subresource("status")
                .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), patch),
        conditions,
        type);
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace("default")
            .withName(run + "-" + round)
            .endMetadata()
            .withNewInvolvedObject()
            .withNamespace("default")
            .endInvolvedObject()
            .build();
    // The last ones before the freeze are young enough to outlive it.
    attempt(
        () -> client.resource(event).create(),
        refusedBefore == 0 ? earlyEvents : new HashSet<>(),
        event.getMetadata().getName());
    if (refusals.get() == refusedBefore) {
      wholeRounds.incrementAndGet();
    }
  }

  private void attempt(Runnable write, Set<String> acknowledged, String name) {
    try {
      write.run();
      acknowledged.add(name);
    } catch (KubernetesClientException e) {
      refusals.incrementAndGet();
    }
  }

  private Resource<Service> service() {
    return client.services().inNamespace("default").withName(run);
  }

  private ConfigMap configMap(String namespace, int number) {
    String name = run + "-" + number;
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName(name)
        .addToLabels(LABEL, run)
        .endMetadata()
        .addToData("name", name)
        .build();
  }

  private static Set<String> namesOf(List<ConfigMap> maps) {
    return maps.stream().map(BusyClient::nameOf).collect(Collectors.toSet());
  }

  private static String nameOf(ConfigMap map) {
    return map.getMetadata().getNamespace() + "/" + map.getMetadata().getName();
  }
}
