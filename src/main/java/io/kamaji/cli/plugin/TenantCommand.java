package io.kamaji.cli.plugin;

import picocli.CommandLine.Parameters;

/** A command about one tenant. */
abstract class TenantCommand extends ClusterCommand {
  @Parameters(paramLabel = "NAME", description = "The TenantControlPlane.")
  String name = "";
}
