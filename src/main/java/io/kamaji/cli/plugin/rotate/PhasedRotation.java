package io.kamaji.cli.plugin.rotate;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.model.certificates.RotationCommand;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Feature;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Mixin;

/**
 * A rotation that takes two commands. The first adds the new key, and returns once the operator
 * waits for the user. The second, with {@code --finish}, drops the old key.
 */
abstract class PhasedRotation extends TenantCommand {
  /** The reasons with which the operator waits for something that only the user can bring about. */
  private static final Set<String> WAITING_FOR_USER =
      Set.of("WaitingForWorkers", "WaitingForPods", "WaitingForConfirmation");

  /**
   * What the key's Secret says of the rotation.
   *
   * @param rotatedTo identifies the key that the last rotation ended with
   */
  record State(boolean underWay, Optional<String> rotatedTo) {}

  @Mixin Waiter waiter;

  private final String subject;
  private final String annotation;
  private final Feature feature;

  PhasedRotation(String subject, String annotation, Feature feature) {
    this.subject = subject;
    this.annotation = annotation;
    this.feature = feature;
  }

  abstract State state(ManagementCluster cluster);

  /** Throws {@link CommandFailure} if no rotation may start. */
  void checkStart(ManagementCluster cluster) {}

  final void rotate(ManagementCluster cluster, boolean finish, boolean force) {
    if (force && !finish) {
      throw new CommandFailure("--force goes with --finish");
    }
    TenantControlPlane tenant = cluster.tenant(name);
    State before = state(cluster);
    if (finish) {
      if (!before.underWay()) {
        throw new CommandFailure(
            "no rotation of the " + subject + " of tenant " + name + " is under way");
      }
      cluster.annotate(
          tenant,
          annotation,
          (force ? RotationCommand.FORCE_FINISH : RotationCommand.FINISH).word());
    } else if (!before.underWay()) {
      checkStart(cluster);
      cluster.annotate(tenant, annotation, RotationCommand.START.word());
    }
    // The condition of an earlier rotation may still be true, and must not be taken for this one's.
    Optional<String> earlier = before.underWay() ? Optional.empty() : before.rotatedTo();
    waiter.await(cluster, () -> progressOf(cluster, earlier, finish));
    if (!finish && waiter.waits() && state(cluster).underWay()) {
      say("The old %s still works. To drop it, run this command with --finish.".formatted(subject));
    }
  }

  private Waiter.Progress progressOf(
      ManagementCluster cluster, Optional<String> earlier, boolean finish) {
    State state = state(cluster);
    TenantControlPlane tenant = cluster.tenant(name);
    Verdict verdict = feature.of(tenant).map(Verdict::of).orElse(Verdict.unknown("", ""));
    if (verdict.holds() && !state.underWay() && !state.rotatedTo().equals(earlier)) {
      return new Waiter.Progress(verdict.message(), true);
    }
    return new Waiter.Progress(
        RotateCommand.progress(feature, tenant),
        !finish && WAITING_FOR_USER.contains(verdict.reason()));
  }
}
