package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.client.Config;
import io.kamaji.kube.KubeconfigFiles;
import io.kamaji.model.condition.Text;
import java.io.File;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's flags for choosing a cluster and a namespace. */
final class ClusterOptions {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "Defaults to the context's.")
  @Nullable String namespace;

  @Option(names = "--context", paramLabel = "CONTEXT", description = "Defaults to the current one.")
  @Nullable String context;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Defaults to KUBECONFIG, then ~/.kube/config.")
  @Nullable String kubeconfig;

  Config config() {
    if (kubeconfig != null) {
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig);
    }
    // In a pod no kubeconfig is needed, since the client uses the service account.
    boolean needsFile =
        kubeconfig != null
            || System.getenv("KUBECONFIG") != null
            || System.getenv("KUBERNETES_SERVICE_HOST") == null;
    Optional<String> fault =
        KubeconfigFiles.fault(String.join(File.pathSeparator, Config.getKubeconfigFilenames()));
    if (needsFile && fault.isPresent()) {
      throw new CommandFailure(fault.get());
    }
    Config config = Config.autoConfigure(context);
    // The client would fall back to the current context, and so act on another cluster.
    if (context != null
        && config.getContexts().stream().noneMatch(known -> known.getName().equals(context))) {
      throw new CommandFailure("context \"" + context + "\" does not exist");
    }
    return config;
  }

  ManagementCluster connect() {
    Config config = config();
    return new ManagementCluster(
        config,
        Text.given(namespace).or(() -> Text.given(config.getNamespace())).orElse("default"));
  }
}
