package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.value.Kubeconfig;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The last release, with a tenant and its worker running, is upgraded to this build. */
@Tag("slow")
class HelmUpgradeIT {
  private static final Path LAST_RELEASE = LocalCluster.TOOLS.resolveSibling("last-release");

  @Order(1)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Order(2)
  @RegisterExtension
  static final Worker worker = new Worker();

  @BeforeAll
  static void installTheLastRelease() {
    assertThat(LAST_RELEASE).as("hack/test --all builds it").isDirectory();
    LocalCluster.eraseRelease();
    Command.of(Path.of("/usr/bin/env"))
        .run("KAMAJI_NATIVE=", LAST_RELEASE.resolve("hack/cluster/deploy").toString());
  }

  /** For the classes that follow, if the test fails before its upgrade. */
  @AfterAll
  static void installThisBuild() {
    LocalCluster.script("deploy").run();
  }

  @Test
  void keysAndDataStayThePodsRollOnceAndAnOldArchiveRestores(@TempDir Path folder)
      throws IOException {
    Tenant tenant =
        namespace
            .tenant("elder")
            .atNodePort(30046)
            .withAddons()
            .with("encryption: {enabled: true}")
            .create()
            .awaitReady();
    tenant.awaitTrue("SecretsEncrypted");
    worker.join(tenant);
    Kubectl old = tenant.inside();
    old.run("create", "configmap", "marker", "--from-literal=note=archived");
    old.run("create", "secret", "generic", "sealed", "--from-literal=note=secret");
    Worker.runPod(old, "before");
    String key = Plugin.archiveKey(namespace);
    String archive = folder.resolve("elder.backup").toString();
    lastReleasesPlugin().run("backup", "elder", key, "--file", archive);
    old.run("create", "configmap", "later");
    Fingerprints before = keysAndData(old);
    String certificate = adminCertificate();
    int revision = revision();

    LocalCluster.script("deploy").run();

    eventually("the tenant has this build's defaults")
        .untilAsserted(
            () ->
                assertThat(namespace.object("deployment/elder").read().toString())
                    .contains("NodeRestriction"));
    namespace.kubectl().run("rollout", "status", "deployment/elder", "--timeout=5m");
    tenant.awaitReady();
    Worker.runPod(old, "after");
    keysAndData(old).assertSameAs(before);
    assertThat(adminCertificate()).isEqualTo(certificate);
    assertThat(revision()).isEqualTo(revision + 1);

    Plugin.in(namespace).run("restore", "elder", key, "--file", archive, "--overwrite");

    eventually("the archive's data is served")
        .untilAsserted(() -> assertThat(old.configValue("marker", "note")).isEqualTo("archived"));
    assertThat(old.names("configmap", "later")).isEmpty();
    assertThat(old.secretValue("sealed", "note")).isEqualTo("secret");
    Worker.runPod(old, "restored");
  }

  private static Command lastReleasesPlugin() {
    Plugin.addProgram(
        "kubectl-released",
        "#!/bin/sh\nexec '%s/bin/java' -jar '%s/target/quarkus-app/quarkus-run.jar' \"$@\"\n"
            .formatted(System.getProperty("java.home"), LAST_RELEASE));
    return Plugin.kubectl().with("released", "-n", namespace.name());
  }

  private static Fingerprints keysAndData(Kubectl inside) {
    return new Fingerprints()
        .of(
            namespace.kubectl(),
            "/data",
            "secret/elder-ca",
            "secret/elder-front-proxy-ca-certificate",
            "secret/elder-sa-certificate",
            "secret/elder-encryption-config",
            "secret/elder-datastore-certificate")
        .of(inside, "/data", "configmap/marker", "secret/sealed")
        .of(inside, "/metadata/resourceVersion", "configmap/marker", "configmap/later")
        .of(inside, "/status/containerStatuses/0/containerID", "pod/before");
  }

  /** It names the key, whose text the upgrade completes with the public half. */
  private static String adminCertificate() {
    return Kubeconfig.parse(namespace.kubectl().secretValue("elder-admin-kubeconfig", "admin.conf"))
        .orElseThrow()
        .certificate();
  }

  /** Kubernetes raises it for each new pod template. */
  private static int revision() {
    return Integer.parseInt(
        namespace
            .object("deployment/elder")
            .field("/metadata/annotations/deployment.kubernetes.io~1revision"));
  }
}
