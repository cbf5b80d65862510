package io.kamaji.cli.plugin.rotate;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.Follower;
import io.kamaji.cli.plugin.Management;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.model.certificates.RotationCommand;
import io.kamaji.model.certificates.ServiceAccountRotation;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "service-account-key",
    description =
        "Adds a new key and signs tokens with it. Once their holders have new ones, --finish drops"
            + " the old key.")
final class RotateServiceAccountKey extends TenantCommand {
  private static final Set<String> USERS_TURN = Set.of("WaitingForPods", "WaitingForConfirmation");

  @Option(
      names = "--finish",
      description =
          "Once every pod has a new token, issues token Secrets again and drops the old key.")
  boolean finish;

  @Option(
      names = "--force",
      description = "With --finish: cuts off the pods that still hold an old token.")
  boolean force;

  @Mixin Follower follower;

  @Override
  public void run(Management cluster) {
    RotationCommand order = RotateCommand.order(finish, force);
    TenantControlPlane tenant = cluster.tenant(name);
    ServiceAccountRotation before = rotation(cluster);
    if (finish && before.phase().isEmpty()) {
      throw new CommandFailure(
          "no rotation of the service-account key of tenant " + name + " is under way");
    }
    if (finish || before.phase().isEmpty()) {
      cluster.annotate(tenant, Annotations.ROTATE_SERVICE_ACCOUNT_KEY, order.word());
    }
    Optional<String> earlier = before.phase().isEmpty() ? before.rotatedTo() : Optional.empty();
    follower.follow(cluster, () -> look(rotation(cluster), earlier, cluster.tenant(name)));
  }

  private Follower.Sight look(
      ServiceAccountRotation rotation, Optional<String> earlier, TenantControlPlane tenant) {
    Feature feature = Feature.ServiceAccountKeyRotated;
    Verdict verdict = feature.of(tenant).map(Verdict::of).orElse(Verdict.unknown("", ""));
    if (verdict.holds() && rotation.phase().isEmpty() && !rotation.rotatedTo().equals(earlier)) {
      return new Follower.Sight(verdict.message(), true);
    }
    return new Follower.Sight(
        RotateCommand.progress(feature, tenant), !finish && USERS_TURN.contains(verdict.reason()));
  }

  private ServiceAccountRotation rotation(Management cluster) {
    return new ServiceAccountRotation(cluster.secret(name, TenantSecret.SERVICE_ACCOUNT));
  }
}
