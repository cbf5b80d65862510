package io.kamaji.e2e.capi;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;

import io.kamaji.e2e.support.LocalCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Cluster API's real managers, and the CRDs of stand-ins for two infrastructure providers. They go
 * with the test class, so that other classes meet a cluster without them. Register it after the
 * namespace: Clusters can only be deleted while the managers run.
 */
final class ClusterApi implements AfterAllCallback {
  private static final Map<String, String> STAND_INS =
      Map.of(
          "ProxmoxCluster", "v1alpha1",
          "ProxmoxClusterTemplate", "v1alpha1",
          "ProxmoxMachine", "v1alpha1",
          "ProxmoxMachineTemplate", "v1alpha1",
          "OpenStackCluster", "v1beta1",
          "OpenStackMachineTemplate", "v1beta1");

  private String[] version = {};
  private boolean installed;

  static String manifest(String name) {
    try {
      return Files.readString(Path.of("src/test/resources/e2e/cluster-api", name + ".yaml"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Installs the given version, or else the local cluster's usual one. */
  void install(String... optionalVersion) {
    version = optionalVersion;
    installed = true;
    STAND_INS.forEach(
        (kind, apiVersion) ->
            MANAGEMENT.apply(
                manifest("stand-in-crd")
                    .replace("PLURAL", kind.toLowerCase(Locale.ROOT) + "s")
                    .replace("KIND", kind)
                    .replace("VERSION", apiVersion)));
    LocalCluster.script("cluster-api").run(version);
    // Refreshes kubectl's cache, which may hold the API versions of another release.
    MANAGEMENT.run("api-resources");
  }

  void deleteClusters() {
    MANAGEMENT.run("delete", "clusters", "--all", "--all-namespaces", "--timeout=3m");
  }

  void remove() {
    if (installed) {
      deleteClusters();
      LocalCluster.script("cluster-api").with("--remove").run(version);
      MANAGEMENT.run("delete", "customresourcedefinitions", "--selector=e2e=stand-in");
      installed = false;
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    remove();
  }
}
