package io.kamaji.cli.plugin.rotate;

import io.kamaji.api.Annotations;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.model.certificates.CaRotation;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "ca",
    description =
        "Adds a new CA and issues from it. Once workers and clients trust it, --finish drops the"
            + " old one.")
final class RotateCa extends PhasedRotation {

  @Option(names = "--finish", description = "Drops the old CA once every worker is confirmed.")
  boolean finish;

  @Option(
      names = "--force",
      description = "With --finish: cuts off the workers that are not confirmed.")
  boolean force;

  RotateCa() {
    super("CA", Annotations.ROTATE_CA, Feature.CARotated);
  }

  @Override
  public void run(ManagementCluster cluster) {
    rotate(cluster, finish, force);
  }

  @Override
  State state(ManagementCluster cluster) {
    CaRotation rotation = rotation(cluster);
    return new State(rotation.phase().isPresent(), rotation.rotatedTo());
  }

  @Override
  void checkStart(ManagementCluster cluster) {
    if (rotation(cluster).isRenewedElsewhere()) {
      throw new CommandFailure(
          "the CA of tenant "
              + name
              + " came as tls.crt and tls.key, so whoever made that Secret would undo a"
              + " rotation");
    }
  }

  private CaRotation rotation(ManagementCluster cluster) {
    return new CaRotation(cluster.secret(name, TenantSecret.CA));
  }
}
