package io.kamaji.cli.manager;

import io.kamaji.kube.KubeconfigFiles;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import java.security.Security;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags of every process that runs on Quarkus, and how it is started. */
final class QuarkusOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(
      names = "--metrics-bind-address",
      defaultValue = ":8080",
      paramLabel = "ADDRESS",
      description = "Serves /metrics; 0 turns it off.")
  String metricsAddress;

  @Option(
      names = "--health-probe-bind-address",
      defaultValue = ":8081",
      paramLabel = "ADDRESS",
      description = "Serves /healthz and /readyz; 0 turns them off.")
  String probeAddress;

  @Mixin LogOptions logging;

  void launch(Class<? extends QuarkusApplication> application) {
    quarkusProperties().forEach(System::setProperty);
    Optional<String> fault = KubeconfigFiles.fault(System.getenv("KUBECONFIG"));
    if (fault.isPresent()) {
      throw new ParameterException(spec.commandLine(), fault.get());
    }
    // Keep the JVM's DNS cache short: pods change their addresses, and a store's name may not
    // resolve until its pod exists.
    Security.setProperty("networkaddress.cache.ttl", "5");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    Quarkus.run(application);
  }

  /** The flags that Quarkus acts on itself, as its configuration properties. */
  Map<String, String> quarkusProperties() {
    Map<String, String> properties = new HashMap<>(logging.asProperties(spec.commandLine()));
    properties.putAll(listener("quarkus.management", "--metrics-bind-address", metricsAddress));
    properties.putAll(listener("quarkus.http", "--health-probe-bind-address", probeAddress));
    return properties;
  }

  private Map<String, String> listener(String prefix, String flag, String value) {
    return FlagValues.optionalAddress(spec.commandLine(), flag, value)
        .map(at -> Map.of(prefix + ".host", at.host(), prefix + ".port", String.valueOf(at.port())))
        .orElse(Map.of(prefix + ".host-enabled", "false"));
  }
}
