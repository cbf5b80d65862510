package io.kamaji.cli.plugin.rollout;

import io.kamaji.cli.plugin.ManagementCluster;
import picocli.CommandLine.Command;

@Command(name = "resume", description = "Ends a pause.")
final class ResumeRollout extends ClassCommand {
  @Override
  public void run(ManagementCluster cluster) {
    cluster.merge(read(cluster), unpausing());
    say("TenantClass " + name + " is no longer paused.");
  }
}
