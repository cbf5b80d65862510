package io.kamaji.cli.plugin.rollout;

import io.kamaji.api.Annotations;
import io.kamaji.cli.plugin.ManagementCluster;
import picocli.CommandLine.Command;

@Command(name = "pause", description = "Gives no further tenant the change.")
final class PauseRollout extends ClassCommand {
  @Override
  public void run(ManagementCluster cluster) {
    cluster.annotate(read(cluster), Annotations.PAUSED, "");
    say(
        "TenantClass "
            + name
            + " is paused. Tenants that have been given the change go on with it.");
  }
}
