package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.view.TenantReport;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Reports the operator's progress until it is done. Leaving early stops nothing. */
public final class Follower {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String WAITING = "Waiting for the operator.";

  /** Where the work stands. */
  public record Sight(String progress, boolean done) {}

  @Spec CommandSpec spec;

  @Option(
      names = "--timeout",
      defaultValue = "30m",
      paramLabel = "DURATION",
      description = "How long to wait; the operator goes on regardless. 0 does not wait.")
  Duration timeout;

  private final Instant start = Instant.now();

  public Duration timeLeft() {
    return Duration.between(Instant.now(), start.plus(timeout));
  }

  public boolean waits() {
    return !timeout.isZero();
  }

  public void follow(Management cluster, Supplier<Sight> look) {
    String progress = "";
    String last = "";
    Instant changed = Instant.now();
    while (waits()) {
      Sight sight = despiteOutage(cluster, look);
      if (!sight.progress().equals(progress)) {
        progress = sight.progress();
        changed = Instant.now();
      }
      String line = after(Duration.between(changed, Instant.now()), progress);
      if (!line.equals(last)) {
        last = line;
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

  /** What the work waits for. A change that the operator has yet to see is no obstacle. */
  public static String readiness(TenantControlPlane tenant) {
    return TenantReport.obstacle(tenant)
        .filter(obstacle -> !obstacle.reason().equals(TenantReport.NOT_YET_SEEN))
        .map(obstacle -> obstacle.reason() + ": " + obstacle.message())
        .orElse(WAITING);
  }

  /** The line to print for progress that has not changed for this long. */
  static String after(Duration unchanged, String progress) {
    return progress.equals(WAITING) && unchanged.compareTo(PATIENCE) > 0
        ? WAITING + " If this lasts, check that the operator runs."
        : progress;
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
