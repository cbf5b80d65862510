package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.client.Config;
import io.kamaji.kube.KubeconfigFiles;
import io.kamaji.model.condition.Text;
import java.io.File;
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
    KubeconfigFiles.fault(String.join(File.pathSeparator, Config.getKubeconfigFilenames()))
        // In a pod there is no file, and the service account serves.
        .filter(
            fault ->
                kubeconfig != null
                    || System.getenv("KUBECONFIG") != null
                    || System.getenv("KUBERNETES_SERVICE_HOST") == null)
        .ifPresent(
            fault -> {
              throw new CommandFailure(fault);
            });
    Config config = Config.autoConfigure(context);
    // The client would fall back to the current context, and so act on another cluster.
    if (context != null
        && config.getContexts().stream().noneMatch(known -> known.getName().equals(context))) {
      throw new CommandFailure("context \"" + context + "\" does not exist");
    }
    return config;
  }

  Management connect() {
    Config config = config();
    return new Management(
        config,
        Text.given(namespace).or(() -> Text.given(config.getNamespace())).orElse("default"));
  }
}
