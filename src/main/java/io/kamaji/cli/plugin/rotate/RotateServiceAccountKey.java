package io.kamaji.cli.plugin.rotate;

import io.kamaji.api.Annotations;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.model.certificates.ServiceAccountRotation;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "service-account-key",
    description =
        "Adds a new key and signs tokens with it. Once their holders have new ones, --finish drops"
            + " the old key.")
final class RotateServiceAccountKey extends PhasedRotation {

  @Option(
      names = "--finish",
      description =
          "Once every pod has a new token, issues token Secrets again and drops the old key.")
  boolean finish;

  @Option(
      names = "--force",
      description = "With --finish: cuts off the pods that still hold an old token.")
  boolean force;

  RotateServiceAccountKey() {
    super(
        "service-account key",
        Annotations.ROTATE_SERVICE_ACCOUNT_KEY,
        Feature.ServiceAccountKeyRotated);
  }

  @Override
  public void run(ManagementCluster cluster) {
    rotate(cluster, finish, force);
  }

  @Override
  State state(ManagementCluster cluster) {
    ServiceAccountRotation rotation =
        new ServiceAccountRotation(cluster.secret(name, TenantSecret.SERVICE_ACCOUNT));
    return new State(rotation.phase().isPresent(), rotation.rotatedTo());
  }
}
