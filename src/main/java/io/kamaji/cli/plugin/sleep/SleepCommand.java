package io.kamaji.cli.plugin.sleep;

import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "sleep", description = "Stops a tenant's pods until a request wakes it.")
public final class SleepCommand extends SleepOrder {
  @Override
  String word() {
    return "sleep";
  }

  @Override
  Optional<String> outcome(TenantControlPlane tenant, SleepStatus status) {
    if (status.phase() == SleepStatus.Phase.Asleep) {
      return tenant
          .statusOrEmpty()
          .state()
          .filter(TenantState.Sleeping::equals)
          .map(unused -> "is asleep");
    }
    // The order stays pending until it has been carried out.
    return status.pending() == null ? Optional.of("was woken again at once") : Optional.empty();
  }
}
