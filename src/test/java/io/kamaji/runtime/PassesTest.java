package io.kamaji.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.cache.Cache;
import io.kamaji.metrics.ControllerMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PassesTest {
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final Passes passes = new Passes(new ControllerMetrics(registry));
  private final KindReconciler<ConfigMap> reconciler =
      new KindReconciler<>("test", ConfigMap.class, new Wakeups<>(new Cache<>())) {
        @Override
        protected void watch() {}

        @Override
        protected Requeue reconcile(ConfigMap resource) {
          return Requeue.NONE;
        }
      };

  @BeforeEach
  void activate() {
    reconciler.activateWhile(() -> true);
  }

  @Test
  void aWaitBacksOffButIsNoError() {
    assertThat(passes.run(reconciler, "subject", () -> Requeue.BACKOFF).backsOff()).isTrue();
    assertThat(count("requeue_after")).isOne();
    assertThat(count("error")).isZero();
  }

  @Test
  void aLostRaceIsTriedAgainSoon() {
    assertThat(failWith(new KubernetesClientException("conflict", 409, null)))
        .isEqualTo(Requeue.SOON);
    assertThat(failWith(new KubernetesClientException("gone", 404, null))).isEqualTo(Requeue.SOON);
    assertThat(count("requeue")).isEqualTo(2);
  }

  @Test
  void anyOtherFailureBacksOffAsAnError() {
    assertThat(failWith(new KubernetesClientException("forbidden", 403, null)).backsOff()).isTrue();
    assertThat(
            passes
                .run(
                    reconciler,
                    "subject",
                    () -> {
                      throw new LinkageError("on purpose");
                    })
                .backsOff())
        .isTrue();
    assertThat(count("error")).isEqualTo(2);
  }

  @Test
  void aPassThatWasCancelledOrHasLostTheLeaseJustEnds() {
    assertThat(failWith(new CancellationException())).isEqualTo(Requeue.NONE);
    reconciler.deactivate();
    assertThat(failWith(new IllegalStateException("interrupted"))).isEqualTo(Requeue.NONE);
    assertThat(count("error")).isZero();
  }

  private Requeue failWith(RuntimeException failure) {
    return passes.run(
        reconciler,
        "subject",
        () -> {
          throw failure;
        });
  }

  private double count(String result) {
    return registry
        .counter("controller_runtime_reconcile", "controller", "test", "result", result)
        .count();
  }
}
