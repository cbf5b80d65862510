package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.client.KubernetesClientException;
import picocli.CommandLine.Mixin;

/** A command that talks to the management cluster. */
public abstract class ClusterCommand extends PluginCommand {
  @Mixin ClusterOptions options;

  public abstract void run(ManagementCluster cluster);

  @Override
  public final void run() {
    try (ManagementCluster cluster = options.connect()) {
      try {
        run(cluster);
      } catch (KubernetesClientException e) {
        throw new CommandFailure(cluster.describe(e));
      }
    }
  }
}
