package io.kamaji.cli.manager;

import io.kamaji.config.Settings;
import picocli.CommandLine.Option;

/** The flags with which the chart describes the management cluster's platform. */
final class PlatformOptions {
  @Option(
      names = "--host-network",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "The operator is in its node's network, so tenants may call it at any address.")
  boolean hostNetwork;

  @Option(
      names = "--openshift",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Tenants' pods take their user and group from their namespace's ranges.")
  boolean openShift;

  Settings.Platform settings() {
    return new Settings.Platform(hostNetwork, openShift);
  }
}
