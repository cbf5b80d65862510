package io.kamaji.cli.manager;

import io.kamaji.config.ProviderSettings;
import io.kamaji.config.ProviderSettings.Gate;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags of the Cluster API provider, wherever it runs. */
final class ProviderOptions {
  @Option(
      names = "--feature-gates",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "GATE=BOOL,...",
      description =
          "SkipInfraClusterPatch, DynamicInfrastructureClusterPatch, ExternalClusterReference and"
              + " ExternalClusterReferenceCrossNamespace; all are off.")
  String gates;

  @Option(
      names = "--dynamic-infrastructure-clusters",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "KIND,...",
      description = "More kinds of infrastructure cluster to give the endpoint to.")
  String kinds;

  @Option(
      names = "--provider-lease-namespace",
      defaultValue = "kamaji-system",
      paramLabel = "NAME",
      description = "Namespace of the lease kamaji.controlplane.cluster.x-k8s.io.")
  String leaseNamespace;

  ProviderSettings settings(CommandLine command, boolean alone, Optional<String> watched) {
    Set<Gate> enabled = EnumSet.noneOf(Gate.class);
    for (String entry : FlagValues.items(gates)) {
      String[] parts = entry.split("\\s*=\\s*", -1);
      Optional<Gate> gate =
          Arrays.stream(Gate.values()).filter(known -> known.name().equals(parts[0])).findFirst();
      if (gate.isEmpty() || parts.length != 2 || !parts[1].matches("(?i)true|false")) {
        throw new ParameterException(
            command,
            "--feature-gates: '"
                + entry
                + "' is not GATE=true or GATE=false for one of "
                + List.of(Gate.values()));
      }
      if (Boolean.parseBoolean(parts[1])) {
        enabled.add(gate.get());
      } else {
        enabled.remove(gate.get());
      }
    }
    if (!FlagValues.items(kinds).isEmpty()
        && !enabled.contains(Gate.DynamicInfrastructureClusterPatch)) {
      throw new ParameterException(
          command,
          "--dynamic-infrastructure-clusters needs"
              + " --feature-gates=DynamicInfrastructureClusterPatch=true");
    }
    if (leaseNamespace.isBlank()) {
      throw new ParameterException(command, "expecting a value for --provider-lease-namespace arg");
    }
    return new ProviderSettings(
        alone,
        Set.copyOf(enabled),
        Set.copyOf(FlagValues.items(kinds)),
        leaseNamespace.strip(),
        watched);
  }
}
