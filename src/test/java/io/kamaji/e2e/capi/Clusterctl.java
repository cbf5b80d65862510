package io.kamaji.e2e.capi;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.ManifestBackup;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.takeover.KamajiRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Cluster API, a namespace for Clusters, and the real clusterctl with a local repository: our
 * provider as hack/provider renders it, the same as a later release, and Cluster API's core as it
 * runs on the management cluster.
 */
final class Clusterctl implements BeforeAllCallback, AfterAllCallback {
  static final String PROVIDER = "kamaji-java";
  static final Path MANAGEMENT_KUBECONFIG = LocalCluster.STATE.resolve("admin.conf");

  /** With these clusterctl takes cert-manager for installed. Nothing here needs it. */
  private static final String EMPTY_CRDS = "--filename=" + KamajiRelease.CHART + "/crds";

  final TenantNamespace namespace = new TenantNamespace();
  private final ClusterApi clusterApi = new ClusterApi();
  private Path folder;
  private String version;
  private String laterVersion;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    namespace.beforeAll(context);
    clusterApi.install();
    folder = Files.createTempDirectory(LocalCluster.scratch(), "clusterctl");
    Command.of(Path.of("hack", "provider")).run(folder.toString());
    Path releases = folder.resolve("clusterctl/v1beta2/control-plane-" + PROVIDER);
    version = filesIn(releases).get(0).getFileName().toString();
    laterVersion = version.replaceFirst("^(v\\d+\\.\\d+)\\..*", "$1.999");
    Path later = Files.createDirectory(releases.resolve(laterVersion));
    for (Path file : filesIn(releases.resolve(version))) {
      Files.copy(file, later.resolve(file.getFileName()));
    }
    Files.writeString(
        folder.resolve("clusterctl.yaml"),
        """
        CLUSTERCTL_DISABLE_VERSIONCHECK: "true"
        cert-manager: {url: %s/cert-manager/v1.0.0/never-needed.yaml}
        providers:
          - {name: cluster-api, type: CoreProvider, url: %s}
          - {name: %s, type: ControlPlaneProvider, url: %s/%s/control-plane-components.yaml}
        """
            .formatted(folder, releaseCore(), PROVIDER, releases, version));
    initCore(MANAGEMENT_KUBECONFIG);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    MANAGEMENT.run("delete", "--ignore-not-found", "crd/providers.clusterctl.cluster.x-k8s.io");
    MANAGEMENT.run("delete", "--ignore-not-found", EMPTY_CRDS);
    clusterApi.afterAll(context);
    namespace.afterAll(context);
  }

  /** The Cluster {@code nomad}, whose control plane {@code nomad-api} is at a node port. */
  void applyCluster() {
    namespace.kubectl().run("apply", "--filename=src/test/resources/e2e/clusterctl-cluster.yaml");
  }

  /** Where the core already runs, this only labels it and enters it in clusterctl's inventory. */
  void initCore(Path kubeconfig) {
    Kubectl.of(kubeconfig).run("apply", EMPTY_CRDS);
    Kubectl.of(kubeconfig).run("wait", "--for=condition=Established", EMPTY_CRDS);
    init(kubeconfig, "--core=cluster-api", "--bootstrap=-", "--control-plane=-");
  }

  void initProvider(Path kubeconfig, String target) {
    init(kubeconfig, "--control-plane=" + PROVIDER + ":" + version, "--target-namespace=" + target);
  }

  /** Returns the version upgraded to. Variables have the form NAME=VALUE. */
  String upgradeProvider(String... variables) {
    on(MANAGEMENT_KUBECONFIG, variables)
        .with("upgrade", "apply", "--wait-providers")
        .run("--control-plane=" + PROVIDER + ":" + laterVersion);
    return laterVersion;
  }

  Command deleteProvider() {
    return on(MANAGEMENT_KUBECONFIG).with("delete", "--control-plane=" + PROVIDER);
  }

  Command on(Path kubeconfig, String... variables) {
    return LocalCluster.onNode("env")
        .with(variables)
        .with("KUBECONFIG=" + kubeconfig, "clusterctl")
        .with("--config=" + folder.resolve("clusterctl.yaml"));
  }

  private void init(Path kubeconfig, String... arguments) {
    // Each init probes cert-manager in this namespace and deletes it. The next fails until it is
    // gone.
    Kubectl.of(kubeconfig)
        .run("wait", "namespace/cert-manager-test", "--for=delete", "--timeout=3m");
    on(kubeconfig).with("init", "--wait-providers").run(arguments);
  }

  /** The running objects serve as the release, because they have an image and a certificate. */
  private Path releaseCore() throws IOException {
    Kubectl core = MANAGEMENT.in("capi-system");
    String image =
        core.run(
            "get",
            "deployment/capi-controller-manager",
            "--output=jsonpath={.spec.template.spec.containers[0].image}");
    String coreVersion = image.substring(image.lastIndexOf(":v") + 2);
    Path release = Files.createDirectories(folder.resolve("cluster-api/v" + coreVersion));
    Files.copy(
        LocalCluster.TOOLS.resolveSibling("capi-" + coreVersion).resolve("metadata.yaml"),
        release.resolve("metadata.yaml"));
    JsonNode objects =
        core.get(
            JsonNode.class,
            "namespaces,crds,serviceaccounts,roles,clusterroles,rolebindings,clusterrolebindings,"
                + "services,deployments,mutatingwebhookconfigurations,"
                + "validatingwebhookconfigurations",
            "--selector=cluster.x-k8s.io/provider=cluster-api");
    String components =
        Stream.concat(
                objects.path("items").valueStream(),
                Stream.of(core.get(JsonNode.class, "secret/capi-webhook-service-cert")))
            .map(object -> ManifestBackup.portable(object).toString())
            .collect(joining("\n---\n"));
    return Files.writeString(release.resolve("core-components.yaml"), components);
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
