package io.kamaji.e2e.sleep;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.RandomSeed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A client writes at random moments while its tenant sleeps and wakes, and our own pods are killed.
 */
@Tag("slow")
class SleepChaosIT {
  private static final int ROUNDS = 50;

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private final SleepingTenant sleeper = new SleepingTenant(namespace, "restless");
  private final Random random = RandomSeed.random(0);
  private final List<String> acknowledged = new ArrayList<>();

  @AfterAll
  static void leavePodsWithoutRestarts() {
    OperatorPod.replace();
    SYSTEM.run("rollout", "status", "deployment/kamaji-waker", "--timeout=5m");
  }

  @Test
  void noAcknowledgedWriteIsLostAndTheTenantCanAlwaysBeWoken() {
    Tenant tenant = sleeper.tenant().with("sleep: {}").create().awaitReady();
    Kubectl inside = tenant.inside();
    for (int round = 0; round < ROUNDS; round++) {
      String order = "sleep " + round;
      List<String> pods = serving(tenant);
      Optional<Command> killOperator =
          round % 10 == 3 ? Optional.of(OperatorPod.killer()) : Optional.empty();
      namespace
          .kubectl()
          .run("annotate", "tcp/restless", "--overwrite", "kamaji.clastix.io/sleep-order=" + order);
      if (killOperator.isPresent()) {
        pauseUpTo(1000);
        killOperator.get().run();
        // A new pod spares the test the kubelet's growing delay before each restart.
        SYSTEM.run("delete", "pod", OperatorPod.get().getMetadata().getName(), "--wait=false");
      }
      // This write meets the tenant anywhere between awake and gone.
      pauseUpTo(1500);
      write(inside, "early-" + round);
      awaitSleepSince(tenant, order, pods);
      if (round % 10 == 7) {
        killAWaker();
      }
      pauseUpTo(3000);
      String name = "late-" + round;
      eventually("the tenant takes a write")
          .until(() -> write(inside, name + "-" + UUID.randomUUID()));
      sleeper.awaitAwake();
    }

    assertThat(inside.names("configmaps")).containsAll(acknowledged);
    assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(ROUNDS);
    System.out.printf("%d writes were kept over %d rounds%n", acknowledged.size(), ROUNDS);
  }

  /** The order is obeyed once the pod that served before it has been stopped. */
  private static void awaitSleepSince(Tenant tenant, String order, List<String> podsBefore) {
    eventually("the order is obeyed")
        .untilAsserted(
            () -> {
              assertThat(tenant.field("/status/sleep/lastOrder")).isEqualTo(order);
              assertThat(serving(tenant)).doesNotContainAnyElementsOf(podsBefore);
            });
  }

  private static List<String> serving(Tenant tenant) {
    return tenant.pods().stream()
        .filter(pod -> !pod.isMarkedForDeletion())
        .map(pod -> pod.getMetadata().getName())
        .toList();
  }

  private boolean write(Kubectl inside, String name) {
    boolean taken = inside.command().attempt("create", "configmap", name).status() == 0;
    if (taken) {
      acknowledged.add("configmap/" + name);
    }
    return taken;
  }

  private void killAWaker() {
    List<Pod> wakers = SYSTEM.pods("app.kubernetes.io/component=waker");
    Pod waker = wakers.get(random.nextInt(wakers.size()));
    LocalCluster.onNode("kill").run("-KILL", LocalCluster.pidOf(waker, "waker"));
    SYSTEM.run("delete", "pod", waker.getMetadata().getName(), "--now", "--wait=false");
  }

  /** Not a wait for anything: the random moment is the test's input. */
  private void pauseUpTo(int millis) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(millis)));
  }
}
