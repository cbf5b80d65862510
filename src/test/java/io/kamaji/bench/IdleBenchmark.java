package io.kamaji.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.it.support.InParallel;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a running tenant costs, beside a baseline: a paused tenant whose pods have been given the
 * flags, probes and environment of release 0.1.0.
 */
final class IdleBenchmark {
  private static final int BURST = 5000;
  private static final String CONTROLLERS = "kube-controller-manager";

  private final ClusterFixture cluster;
  private final int rounds;

  private record Subject(
      String name, Tenant tenant, Etcd store, KubeconfigClient client, Runnable rollOut) {}

  IdleBenchmark(ClusterFixture cluster, int rounds) {
    this.cluster = cluster;
    this.rounds = rounds;
  }

  void measure() {
    List<Subject> both = List.of(baseline(), present());
    Timing.pause(Timing.REST);
    List<Long> revisions = both.stream().map(IdleBenchmark::revision).toList();
    Map<String, List<Double>> memory = new TreeMap<>();
    double seconds =
        Timing.seconds(
            () -> {
              // The heap rises and falls with each collection, so one reading says little.
              for (int reading = 0; reading < 8; reading++) {
                Timing.pause(Timing.REST.dividedBy(4));
                both.forEach(subject -> readMemory(subject, memory));
              }
            });
    for (int index = 0; index < both.size(); index++) {
      long writes = revision(both.get(index)) - revisions.get(index);
      System.out.printf(
          "%s: %.1f writes a minute%n", both.get(index).name(), writes * 60 / seconds);
    }
    memory.forEach(
        (part, readings) ->
            System.out.printf("%s: %.0f MiB of private memory%n", part, Timing.median(readings)));
    inTurns(both, "a burst of " + BURST + " writes", this::timeBurst);
    inTurns(both, "controllers away in a rollout", this::timeRollout);
    both.forEach(
        subject ->
            System.out.printf(
                "%s: controllers away after a crash: %.1f s%n",
                subject.name(), timeCrash(subject)));
    // A paused tenant is not deleted.
    cluster.kubectl.run("annotate", "tcp/baseline", "kamaji.clastix.io/paused-");
  }

  private void inTurns(List<Subject> both, String what, ToDoubleFunction<Subject> measure) {
    Map<String, List<Double>> times = new TreeMap<>();
    for (int round = 0; round < rounds; round++) {
      both.forEach(
          subject ->
              times
                  .computeIfAbsent(subject.name(), unused -> new ArrayList<>())
                  .add(measure.applyAsDouble(subject)));
    }
    times.forEach(
        (name, all) ->
            System.out.printf(
                "%s: %s: %.1f s (median; from %.1f to %.1f)%n",
                name, what, Timing.median(all), Collections.min(all), Collections.max(all)));
  }

  private Subject present() {
    Tenant tenant = new Tenant(cluster.kubectl, "present");
    return create(
        "present",
        () ->
            tenant.patch(
                "spec: {controlPlane: {deployment: {podAdditionalMetadata: {annotations: {round: '%s'}}}}}"
                    .formatted(UUID.randomUUID())));
  }

  private Subject baseline() {
    Subject subject =
        create("baseline", () -> cluster.kubectl.run("rollout", "restart", "deployment/baseline"));
    cluster.kubectl.run("annotate", "tcp/baseline", "kamaji.clastix.io/paused=true");
    Deployment deployment = cluster.kubectl.get(Deployment.class, "deployment/baseline");
    for (Container container : deployment.getSpec().getTemplate().getSpec().getContainers()) {
      container
          .getArgs()
          .removeIf(
              arg ->
                  arg.startsWith("--leader-elect-")
                      || arg.startsWith("--endpoint-reconciler-type"));
      container.setEnv(List.of());
      container.setResources(null);
      container.getReadinessProbe().setPeriodSeconds(1);
      container.getReadinessProbe().setFailureThreshold(5);
    }
    deployment.getMetadata().setResourceVersion(null);
    cluster.kubectl.command().with("replace", "--filename=-").feed(Json.write(deployment)).output();
    cluster.kubectl.run("rollout", "status", "deployment/baseline");
    Timing.pollingEvery(1000).until(() -> subject.tenant().pods().size() == 1);
    // These would keep the new pod waiting for a minute.
    subject
        .tenant()
        .inside()
        .in("kube-system")
        .run("delete", "leases", CONTROLLERS, "kube-scheduler", "--ignore-not-found");
    return subject;
  }

  private Subject create(String name, Runnable rollOut) {
    Stores.Store<Etcd> store = cluster.startEtcd();
    cluster.create(Stream.of(ClusterFixture.tenant(name, 1, "{dataStore: " + store.name() + "}")));
    Tenant tenant = new Tenant(cluster.kubectl, name).awaitReady();
    return new Subject(name, tenant, store.server(), cluster.signIn(name, "admin.conf"), rollOut);
  }

  private static void readMemory(Subject subject, Map<String, List<Double>> readings) {
    Pod pod = subject.tenant().pods().get(0);
    double total = 0;
    for (Container container : pod.getSpec().getContainers()) {
      double mib = ProcessMemory.privateMibOf(pod, container.getName());
      readings
          .computeIfAbsent(subject.name() + " " + container.getName(), unused -> new ArrayList<>())
          .add(mib);
      total += mib;
    }
    readings.computeIfAbsent(subject.name(), unused -> new ArrayList<>()).add(total);
  }

  /** Eight clients, each of which keeps changing a ConfigMap of its own. */
  private double timeBurst(Subject subject) {
    Kubectl inside = subject.tenant().inside();
    IntStream.range(0, 8)
        .forEach(
            client ->
                inside.apply(
                    "{apiVersion: v1, kind: ConfigMap, metadata: {name: burst-%d}}"
                        .formatted(client)));
    return Timing.seconds(
        () ->
            InParallel.forEach(
                0,
                8,
                client -> {
                  for (int write = 0; write < BURST / 8; write++) {
                    String patch = "{\"data\": {\"value\": \"%s\"}}".formatted(UUID.randomUUID());
                    assertThat(
                            subject
                                .client()
                                .succeeds(
                                    "PATCH",
                                    "/api/v1/namespaces/default/configmaps/burst-" + client,
                                    patch))
                        .isTrue();
                  }
                }));
  }

  /** From when the old pod is told to stop until another process holds the Lease. */
  private double timeRollout(Subject subject) {
    String holder = awaitLeader(subject);
    subject.rollOut().run();
    Timing.pollingEvery(200)
        .until(() -> subject.tenant().pods().stream().anyMatch(Pod::isMarkedForDeletion));
    return untilTakenFrom(holder, subject);
  }

  private double timeCrash(Subject subject) {
    String holder = awaitLeader(subject);
    LocalCluster.onNode("kill")
        .run("-KILL", LocalCluster.pidOf(subject.tenant().pods().get(0), CONTROLLERS));
    return untilTakenFrom(holder, subject);
  }

  private static double untilTakenFrom(String holder, Subject subject) {
    Kubectl system = subject.tenant().inside().in("kube-system");
    return Timing.seconds(
        () -> Timing.pollingEvery(300).until(() -> !List.of("", holder).contains(holder(system))));
  }

  private static String awaitLeader(Subject subject) {
    Kubectl system = subject.tenant().inside().in("kube-system");
    Timing.pollingEvery(1000)
        .until(() -> subject.tenant().pods().size() == 1 && !holder(system).isEmpty());
    return holder(system);
  }

  private static String holder(Kubectl system) {
    return system
        .command()
        .attempt(
            "get",
            "lease",
            CONTROLLERS,
            "--output=jsonpath={.spec.holderIdentity}",
            "--request-timeout=2s")
        .stdout();
  }

  private static long revision(Subject subject) {
    return Kubectl.parse(subject.store().run("get", "none", "--write-out=json"))
        .at("/header/revision")
        .asLong();
  }
}
