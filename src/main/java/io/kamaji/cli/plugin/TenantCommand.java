package io.kamaji.cli.plugin;

import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Parameters;

/** A command about one tenant. */
public abstract class TenantCommand extends ClusterCommand {
  @Parameters(
      index = "0",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description = "The TenantControlPlane.")
  public String name = "";
}
