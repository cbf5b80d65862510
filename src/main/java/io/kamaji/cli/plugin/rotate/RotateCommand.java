package io.kamaji.cli.plugin.rotate;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.PluginCommand;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Feature;
import picocli.CommandLine.Command;

@Command(
    name = "rotate",
    description = "Replaces a tenant's certificates, encryption key, CA or service-account key.",
    subcommands = {
      RotateCertificates.class,
      RotateEncryptionKey.class,
      RotateCa.class,
      RotateServiceAccountKey.class
    })
public final class RotateCommand extends PluginCommand {
  @Override
  public void run() {
    throw new CommandFailure(
        "say what to rotate: " + String.join(", ", spec.subcommands().keySet()));
  }

  /**
   * The feature's condition while it is not true, else what the tenant as a whole is waiting for.
   */
  static String progress(Feature feature, TenantControlPlane tenant) {
    return feature
        .of(tenant)
        .map(Verdict::of)
        .filter(verdict -> !verdict.holds())
        .map(verdict -> verdict.reason() + ": " + verdict.message())
        .orElseGet(() -> Waiter.readiness(tenant));
  }
}
