package io.kamaji.cli.manager;

import com.google.common.collect.Iterables;
import io.kamaji.config.Settings;
import io.kamaji.kube.KubeconfigFiles;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import java.nio.file.Path;
import java.security.Security;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that the manager and the provider share, and how either is started. */
final class ProcessOptions {
  static final String CERTIFICATES = "/tmp/k8s-webhook-server/serving-certs";
  private static final List<String> WEBHOOK_FLAGS =
      List.of("--webhook-service-name", "--webhook-secret-name", "--webhook-ca-path");

  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(
      names = "--pod-namespace",
      defaultValue = "${env:POD_NAMESPACE:-}",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description =
          "Namespace of the lease and of the operator's own Secrets; by default POD_NAMESPACE.")
  String namespace;

  @Option(
      names = "--leader-elect",
      arity = "0..1",
      defaultValue = "true",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Act only while holding a lease.")
  boolean leaderElection;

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

  @Option(
      names = "--webhook-bind-address",
      defaultValue = ":9443",
      paramLabel = "ADDRESS",
      description = "Serves admission.")
  String webhookAddress;

  @Option(
      names = "--webhook-cert-dir",
      defaultValue = CERTIFICATES,
      paramLabel = "FOLDER",
      description =
          "If tls.crt and tls.key are here, they are served in place of the operator's own.")
  Path webhookFolder;

  @Option(
      names = "--webhook-ca-path",
      defaultValue = CERTIFICATES + "/ca.crt",
      paramLabel = "FILE",
      description = "The CA of those files.")
  Path webhookAuthority;

  @Mixin LogOptions logging;

  void launch(Settings settings, Class<? extends QuarkusApplication> application) {
    quarkusProperties().forEach(System::setProperty);
    Optional<String> fault = KubeconfigFiles.fault(System.getenv("KUBECONFIG"));
    require(fault.isEmpty(), fault.orElse(""));
    // Keep the JVM's DNS cache short: pods change their addresses, and a store's name may not
    // resolve until its pod exists.
    Security.setProperty("networkaddress.cache.ttl", "5");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    BeanProducers.use(settings);
    Quarkus.run(application);
  }

  void requireValues(List<String> flags) {
    require(!namespace.isEmpty(), "expecting a value for --pod-namespace arg");
    for (String flag : Iterables.concat(flags, WEBHOOK_FLAGS)) {
      boolean empty = spec.findOption(flag).stringValues().contains("");
      require(!empty, "expecting a value for " + flag + " arg");
    }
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

  Settings.Webhook webhook(String service, String secret) {
    return new Settings.Webhook(
        FlagValues.address(spec.commandLine(), "--webhook-bind-address", webhookAddress),
        service,
        secret,
        webhookFolder,
        webhookAuthority);
  }

  void require(boolean holds, String message) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}
