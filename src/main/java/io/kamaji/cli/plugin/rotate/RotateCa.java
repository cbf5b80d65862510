package io.kamaji.cli.plugin.rotate;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.Follower;
import io.kamaji.cli.plugin.Management;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.model.certificates.CaRotation;
import io.kamaji.model.certificates.RotationCommand;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ca",
    description =
        "Adds a new CA and issues from it. Once workers and clients trust it, --finish drops the"
            + " old one.")
final class RotateCa extends TenantCommand {
  private static final Set<String> USERS_TURN =
      Set.of("WaitingForWorkers", "WaitingForConfirmation");

  @Option(names = "--finish", description = "Drops the old CA once every worker is confirmed.")
  boolean finish;

  @Option(
      names = "--force",
      description = "With --finish: cuts off the workers that are not confirmed.")
  boolean force;

  @Mixin Follower follower;

  @Override
  public void run(Management cluster) {
    RotationCommand order = RotateCommand.order(finish, force);
    TenantControlPlane tenant = cluster.tenant(name);
    CaRotation rotation = rotation(cluster);
    if (finish) {
      if (rotation.phase().isEmpty()) {
        throw new CommandFailure("no rotation of the CA of tenant " + name + " is under way");
      }
      cluster.annotate(tenant, Annotations.ROTATE_CA, order.word());
    } else if (rotation.phase().isEmpty()) {
      if (rotation.isRenewedElsewhere()) {
        throw new CommandFailure(
            "the CA of tenant "
                + name
                + " came as tls.crt and tls.key, so whoever made that Secret would undo a"
                + " rotation");
      }
      cluster.annotate(tenant, Annotations.ROTATE_CA, order.word());
    }
    Optional<String> earlier = rotation.phase().isEmpty() ? rotation.rotatedTo() : Optional.empty();
    follower.follow(cluster, () -> look(rotation(cluster), earlier, cluster.tenant(name)));
  }

  private Follower.Sight look(
      CaRotation rotation, Optional<String> earlier, TenantControlPlane tenant) {
    Verdict verdict = Feature.CARotated.of(tenant).map(Verdict::of).orElse(Verdict.unknown("", ""));
    if (verdict.holds() && rotation.phase().isEmpty() && !rotation.rotatedTo().equals(earlier)) {
      return new Follower.Sight(verdict.message(), true);
    }
    return new Follower.Sight(
        RotateCommand.progress(Feature.CARotated, tenant),
        !finish && USERS_TURN.contains(verdict.reason()));
  }

  private CaRotation rotation(Management cluster) {
    return new CaRotation(cluster.secret(name, TenantSecret.CA));
  }
}
