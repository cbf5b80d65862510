package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.ClusterApi.manifest;
import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A control plane that comes before its Cluster, and before Cluster API itself. */
@Tag("slow")
class LateClusterApiIT {
  @RegisterExtension
  @Order(1)
  static final TenantNamespace namespace = new TenantNamespace();

  @RegisterExtension static final ClusterApi clusterApi = new ClusterApi();

  private final Kubectl host = namespace.kubectl();

  @Test
  void itSaysWhatItWaitsForAndNeedsNoEditOrRestart() {
    assertThat(MANAGEMENT.names("crd/clusters.cluster.x-k8s.io")).isEmpty();
    Fingerprints operator = operator();
    ApiObject controlPlane = namespace.object("ktcp/early");

    host.apply(manifest("without-cluster"));

    assertThat(controlPlane.awaitFalse("TenantControlPlaneCreated", "WaitingForCluster"))
        .contains("Cluster", "TenantControlPlane");
    eventually("an Event says so too").until(() -> !events().isEmpty());

    clusterApi.install();

    assertThat(host.names("tcp")).isEmpty();
    assertThat(events()).hasSize(1);

    host.apply(manifest("late-cluster"));

    controlPlane.awaitField("/status/ready", "true");
    namespace.object("cluster/early").awaitTrue("ControlPlaneAvailable");
    operator().assertSameAs(operator);
  }

  private List<String> events() {
    return host.names("events", "--field-selector=reason=WaitingForCluster");
  }

  private static Fingerprints operator() {
    return new Fingerprints().pods(SYSTEM, "app.kubernetes.io/component=controller-manager");
  }
}
