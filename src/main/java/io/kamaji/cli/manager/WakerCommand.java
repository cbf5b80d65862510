package io.kamaji.cli.manager;

import io.kamaji.config.WakerSettings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags of {@code kamaji waker}. */
@Command(
    name = "waker",
    description = "Takes the connections of sleeping tenants, wakes them, and joins the two.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class WakerCommand implements Runnable {
  @Spec CommandSpec spec;

  @Option(
      names = "--pod-namespace",
      defaultValue = "${env:POD_NAMESPACE:-default}",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description = "The waker's own namespace, for its log; by default POD_NAMESPACE.")
  String namespace;

  @Option(
      names = "--max-connections",
      defaultValue = "2000",
      paramLabel = "N",
      description = "Connections that are held or joined at once.")
  int connections;

  @Option(
      names = "--max-connections-per-tenant",
      defaultValue = "100",
      paramLabel = "N",
      description = "Those of one tenant.")
  int connectionsPerTenant;

  @Option(
      names = "--max-concurrent-wakes",
      defaultValue = "5",
      paramLabel = "N",
      description = "Tenants that this waker starts at once.")
  int wakes;

  @Mixin QuarkusOptions quarkus;

  @Override
  public void run() {
    if (connections < 1 || connectionsPerTenant < 1 || wakes < 1) {
      throw new ParameterException(spec.commandLine(), "each --max- flag must be at least 1");
    }
    BeanProducers.use(new WakerSettings(namespace, connections, connectionsPerTenant, wakes));
    quarkus.launch(Waker.class);
  }
}
