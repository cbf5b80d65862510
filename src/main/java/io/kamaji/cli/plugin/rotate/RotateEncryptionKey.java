package io.kamaji.cli.plugin.rotate;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "encryption-key",
    description = "Stores every Secret of a tenant under a new key, then drops the old one.")
final class RotateEncryptionKey extends TenantCommand {
  @Mixin Waiter waiter;

  @Override
  public void run(ManagementCluster cluster) {
    TenantControlPlane before = cluster.tenant(name);
    TenantSpec wanted = before.getSpec();
    if (wanted == null
        || wanted.forbidsEncryption()
        || !(wanted.encrypts() || EncryptionSecret.isRecorded(before))) {
      throw new CommandFailure("tenant " + name + " has no key: set spec.encryption.enabled");
    }
    String old = goal(cluster);
    Secret secret = cluster.require(Secret.class, TenantSecret.ENCRYPTION.nameFor(name));
    cluster.annotate(secret, Annotations.ROTATE, "");
    waiter.await(cluster, () -> progressOf(cluster, old));
  }

  private Waiter.Progress progressOf(ManagementCluster cluster, String old) {
    String goal = goal(cluster);
    TenantControlPlane tenant = cluster.tenant(name);
    Verdict verdict = Feature.SecretsEncrypted.of(tenant).map(Verdict::of).orElse(null);
    if (verdict != null
        && verdict.holds()
        && !goal.equals(old)
        && verdict.message().contains(goal)) {
      return new Waiter.Progress(verdict.message(), true);
    }
    return new Waiter.Progress(RotateCommand.progress(Feature.SecretsEncrypted, tenant), false);
  }

  private String goal(ManagementCluster cluster) {
    return new EncryptionSecret(cluster.secret(name, TenantSecret.ENCRYPTION)).ring().goal();
  }
}
