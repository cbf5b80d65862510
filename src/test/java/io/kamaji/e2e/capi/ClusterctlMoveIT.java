package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.Clusterctl.MANAGEMENT_KUBECONFIG;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.ManifestBackup;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.pki.Digests;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A control plane moves to a second management cluster, and runs there on the same data. */
@Tag("slow")
class ClusterctlMoveIT {
  private static final int PORT = 30061;
  private static final String CONTROL_PLANE = "kamajicontrolplane/nomad-api";

  @Order(1)
  @RegisterExtension
  static final Clusterctl clusterctl = new Clusterctl();

  @Order(2)
  @RegisterExtension
  static final SecondManagementCluster second = new SecondManagementCluster();

  @Test
  void theTenantKeepsItsDataAndKeys() {
    TenantNamespace source = clusterctl.namespace;
    clusterctl.applyCluster();
    second.start();
    clusterctl.initCore(second.kubeconfig());
    // The reverse of the usual order: the provider starts with no TenantControlPlane CRD, and Helm
    // then meets CRDs that are another's.
    clusterctl.initProvider(second.kubeconfig(), "kamaji-provider");
    second.installOperator();

    source.object("cluster/nomad").awaitTrue("ControlPlaneAvailable");
    Kubectl oldAdmin = Kubectl.of(source.kubectl().secretFile("nomad-kubeconfig", "value"));
    oldAdmin.run("create", "configmap", "keepsake", "--from-literal=written=before");
    oldAdmin.run("create", "serviceaccount", "robot");
    String oldToken = oldAdmin.run("create", "token", "robot");
    List<String> keys = rootKeys(source.kubectl());
    String schema = source.object("tcp/nomad-api").field("/status/storage/setup/schema");

    clusterctl
        .on(MANAGEMENT_KUBECONFIG)
        .run("move", "--namespace=" + source.name(), "--to-kubeconfig=" + second.kubeconfig());

    eventually("nothing is left at the source")
        .untilAsserted(
            () ->
                assertThat(source.kubectl().names("kamajicontrolplanes,tcp,secrets,services,pods"))
                    .isEmpty());
    Kubectl target = second.kubectl().in(source.name());
    new ApiObject(target, CONTROL_PLANE).awaitTrue("Available");
    second.takeOverNodePort(source.name(), "nomad-api", PORT);
    ApiObject cluster = new ApiObject(target, "cluster/nomad");
    cluster.awaitTrue("ControlPlaneAvailable");

    assertThat(rootKeys(target)).isEqualTo(keys);
    eventually("the old kubeconfig reads the old data")
        .untilAsserted(
            () -> assertThat(oldAdmin.configValue("keepsake", "written")).isEqualTo("before"));
    assertThat(ManifestBackup.userOf(oldToken, oldAdmin))
        .isEqualTo("system:serviceaccount:default:robot");
    assertThat(BundledEtcd.asRoot().contents("/" + schema + "/")).isNotEmpty();
    cluster.awaitTrue("RemoteConnectionProbe");

    // The data is now the target's to destroy.
    cluster.delete();
    eventually("the data is gone")
        .untilAsserted(
            () -> assertThat(BundledEtcd.asRoot().contents("/" + schema + "/")).isEmpty());
  }

  private static List<String> rootKeys(Kubectl namespace) {
    return List.of(
            "nomad-ca",
            "nomad-api-ca",
            "nomad-api-front-proxy-ca-certificate",
            "nomad-api-sa-certificate")
        .stream()
        .map(name -> namespace.get(JsonNode.class, "secret", name).path("data").toString())
        .map(Digests::sha256)
        .toList();
  }
}
