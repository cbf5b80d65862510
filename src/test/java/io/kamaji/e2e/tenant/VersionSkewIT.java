package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An upgrade waits for workers that would fall more than three minor versions behind. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class VersionSkewIT {
  private static final String INSTALLED = "/status/kubernetesResources/version/version";
  private static final String SKIP = "kamaji.clastix.io/skip-skew-check";

  /** It has no image, so it never starts and can be taken back: one tenant is held many times. */
  private static final String UNPUBLISHED = "v1.34.99";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private static Tenant tenant;
  private static Kubectl inside;

  @BeforeAll
  static void createTenant() {
    tenant = namespace.tenant("skew").with("kubernetes: {version: v1.33.4}").create().awaitReady();
    inside = tenant.inside();
    addNode("old-a", "v1.30.9");
    addNode("old-b", "v1.30.2+vendor.1");
    addNode("just-enough", "v1.31.0");
  }

  @Test
  @Order(1)
  void theUpgradeIsHeldAndOtherEditsStillApply() {
    Kubectl host = namespace.kubectl();
    List<String> pods = host.names("pods");

    assertThat(heldOnTheWayTo(UNPUBLISHED))
        .contains("old-a", "old-b")
        .doesNotContain("just-enough");

    tenant.patch(
        """
        spec:
          addons: {kubeProxy: {}}
          controlPlane: {deployment: {additionalMetadata: {labels: {edited: meanwhile}}}}
        """);
    eventually("the edits arrive, at the installed version")
        .untilAsserted(
            () -> {
              assertThat(host.names("deployments", "--selector=edited=meanwhile")).hasSize(1);
              assertThat(images(inside.in("kube-system"), "daemonset/kube-proxy"))
                  .containsExactly("registry.k8s.io/kube-proxy:v1.33.4");
            });
    tenant.awaitFalse("Ready", "WorkersTooOld");
    assertThat(images(host, "deployment/skew")).allMatch(image -> image.endsWith(":v1.33.4"));
    assertThat(host.names("pods")).isEqualTo(pods);
    assertThat(tenant.field(INSTALLED)).isEqualTo("v1.33.4");
  }

  @Test
  @Order(2)
  void theAnnotationOverridesTheHold() {
    heldOnTheWayTo(UNPUBLISHED);

    namespace.kubectl().run("annotate", "tcp/skew", SKIP + "=true");

    awaitRolloutAndTakeItBack();
    namespace.kubectl().run("annotate", "tcp/skew", SKIP + "-");
  }

  @Test
  @Order(3)
  void itGoesOnWhenTheNodesAreGone() {
    heldOnTheWayTo(UNPUBLISHED);

    inside.run("delete", "nodes", "old-a", "old-b");

    awaitRolloutAndTakeItBack();
  }

  @Test
  @Order(4)
  void itGoesOnWhenTheNodeIsUpgraded() {
    addNode("old-c", "v1.30.9");
    assertThat(heldOnTheWayTo("v1.34.3")).contains("old-c").doesNotContain("old-a");

    inside.run(
        "patch",
        "node/old-c",
        "--subresource=status",
        "--patch=status: {nodeInfo: {kubeletVersion: v1.33.4}}");

    assertThat(tenant.awaitReady().field(INSTALLED)).isEqualTo("v1.34.3");
  }

  private static String heldOnTheWayTo(String version) {
    return tenant
        .patch("spec: {kubernetes: {version: " + version + "}}")
        .awaitFalse("Ready", "WorkersTooOld");
  }

  private static void awaitRolloutAndTakeItBack() {
    eventually("the rollout begins")
        .untilAsserted(
            () ->
                assertThat(images(namespace.kubectl(), "deployment/skew"))
                    .allMatch(image -> image.endsWith(UNPUBLISHED)));
    tenant.patch("spec: {kubernetes: {version: v1.33.4}}").awaitReady();
  }

  private static List<String> images(Kubectl cluster, String workload) {
    return List.of(cluster.run("get", workload, "--output=jsonpath={..image}").split(" ", -1));
  }

  private static void addNode(String name, String kubeletVersion) {
    inside
        .create(
            """
            apiVersion: v1
            kind: Node
            metadata: {name: %s}
            status: {nodeInfo: {kubeletVersion: %s}}
            """
                .formatted(name, kubeletVersion))
        .output();
  }
}
