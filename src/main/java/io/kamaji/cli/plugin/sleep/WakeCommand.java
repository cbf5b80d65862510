package io.kamaji.cli.plugin.sleep;

import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "wake", description = "Starts a sleeping tenant's pods.")
public final class WakeCommand extends SleepOrder {
  @Override
  String word() {
    return "wake";
  }

  @Override
  Optional<String> outcome(TenantControlPlane tenant, SleepStatus status) {
    return status.phase() == SleepStatus.Phase.Waking ? Optional.empty() : Optional.of("is awake");
  }
}
