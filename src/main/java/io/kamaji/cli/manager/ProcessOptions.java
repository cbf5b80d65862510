package io.kamaji.cli.manager;

import com.google.common.collect.Iterables;
import io.kamaji.config.Settings;
import io.quarkus.runtime.QuarkusApplication;
import java.nio.file.Path;
import java.util.List;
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

  @Mixin QuarkusOptions quarkus;

  void launch(Settings settings, Class<? extends QuarkusApplication> application) {
    BeanProducers.use(settings);
    quarkus.launch(application);
  }

  void requireValues(List<String> flags) {
    require(!namespace.isEmpty(), "expecting a value for --pod-namespace arg");
    for (String flag : Iterables.concat(flags, WEBHOOK_FLAGS)) {
      boolean empty = spec.findOption(flag).stringValues().contains("");
      require(!empty, "expecting a value for " + flag + " arg");
    }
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
