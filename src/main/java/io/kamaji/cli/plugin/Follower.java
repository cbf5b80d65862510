package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.model.view.TenantReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Reports the operator's progress until it is done. Leaving early stops nothing. */
final class Follower {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** Where the work stands. */
  record Sight(String progress, boolean done) {}

  @Spec CommandSpec spec;

  @Option(
      names = "--timeout",
      defaultValue = "30m",
      paramLabel = "DURATION",
      description = "How long to wait; the operator goes on regardless. 0 does not wait.")
  Duration timeout;

  private final Instant start = Instant.now();

  Duration timeLeft() {
    return Duration.between(Instant.now(), start.plus(timeout));
  }

  boolean waits() {
    return !timeout.isZero();
  }

  void follow(Management cluster, Supplier<Sight> look) {

    String last = "";
    while (waits()) {
      Sight sight = despiteOutage(cluster, look);
      if (!sight.progress().equals(last)) {
        last = sight.progress();
        spec.commandLine().getErr().println(Layout.oneLine(last));
      }
      if (sight.done()) {
        return;
      }
      if (timeLeft().isNegative()) {
        throw new CommandFailure(
            "not done within --timeout; the operator goes on. Last seen: " + last);
      }
      LockSupport.parkNanos(INTERVAL.toNanos());
    }
  }

  static String readiness(TenantControlPlane tenant) {
    return Optional.ofNullable(
            TenantReport.of(tenant, List.of(), Optional.empty(), List.of()).blockedBy())
        .map(obstacle -> obstacle.reason() + ": " + obstacle.message())
        .orElse("Waiting for the operator.");
  }

  private static Sight despiteOutage(Management cluster, Supplier<Sight> look) {
    try {
      return look.get();
    } catch (KubernetesClientException e) {
      if (e.getCode() / 100 == 4 && e.getCode() != 429) {
        throw e;
      }
      return new Sight("Trying again: " + cluster.describe(e), false);
    }
  }
}
