package io.kamaji.cli.plugin;

import io.kamaji.api.TenantControlPlane;
import io.kamaji.model.Feature;
import io.kamaji.model.Verdict;
import picocli.CommandLine.Command;

@Command(
    name = "rotate",
    description = "Replaces a tenant's certificates, encryption key or CA.",
    subcommands = {RotateCertificates.class, RotateEncryptionKey.class, RotateCa.class})
public final class RotateCommand extends PluginCommand {
  @Override
  void run() {
    throw new CommandFailure(
        "say what to rotate: " + String.join(", ", spec.subcommands().keySet()));
  }

  /** A feature's own word while it has one, else what keeps the operator from it. */
  static String progress(Feature feature, TenantControlPlane tenant) {
    return feature
        .of(tenant)
        .map(Verdict::of)
        .filter(verdict -> !verdict.holds())
        .map(verdict -> verdict.reason() + ": " + verdict.message())
        .orElseGet(() -> Follower.readiness(tenant));
  }
}
