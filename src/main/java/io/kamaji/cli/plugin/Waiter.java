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

/**
 * The {@code --timeout} flag, and the loop that prints the operator's progress until it is done.
 * Interrupting the command does not stop the operator's work.
 */
public final class Waiter {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration HINT_AFTER = Duration.ofSeconds(20);
  public static final String WAITING = "Waiting for the operator.";

  /** One observation of the work: the line to print, and whether the wait is over. */
  public record Progress(String message, boolean done) {}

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

  public void await(ManagementCluster cluster, Supplier<Progress> poll) {
    String message = "";
    String last = "";
    Instant changed = Instant.now();
    while (waits()) {
      Progress progress = pollThroughOutage(cluster, poll);
      if (!progress.message().equals(message)) {
        message = progress.message();
        changed = Instant.now();
      }
      String line = withHint(Duration.between(changed, Instant.now()), message);
      if (!line.equals(last)) {
        last = line;
        spec.commandLine().getErr().println(TerminalText.oneLine(last));
      }
      if (progress.done()) {
        return;
      }
      if (timeLeft().isNegative()) {
        throw new CommandFailure(
            "not done within --timeout; the operator goes on. Last seen: " + last);
      }
      LockSupport.parkNanos(INTERVAL.toNanos());
    }
  }

  /**
   * What the tenant is waiting for. A change that the operator has not seen yet is not reported as
   * an obstacle.
   */
  public static String readiness(TenantControlPlane tenant) {
    return TenantReport.obstacle(tenant)
        .filter(obstacle -> !obstacle.reason().equals(TenantReport.NOT_YET_SEEN))
        .map(obstacle -> obstacle.reason() + ": " + obstacle.message())
        .orElse(WAITING);
  }

  /** Adds a hint once the operator has been silent for suspiciously long. */
  static String withHint(Duration unchanged, String message) {
    return message.equals(WAITING) && unchanged.compareTo(HINT_AFTER) > 0
        ? WAITING + " If this lasts, check that the operator runs."
        : message;
  }

  private static Progress pollThroughOutage(ManagementCluster cluster, Supplier<Progress> poll) {
    try {
      return poll.get();
    } catch (KubernetesClientException e) {
      if (e.getCode() / 100 == 4 && e.getCode() != 429) {
        throw e;
      }
      return new Progress("Trying again: " + cluster.describe(e), false);
    }
  }
}
