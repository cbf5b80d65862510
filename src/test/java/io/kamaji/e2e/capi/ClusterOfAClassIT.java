package io.kamaji.e2e.capi;

import io.kamaji.e2e.fleet.ProductionClass;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A KamajiControlPlane that is a name, a class and a version, under real Cluster API. */
@Tag("slow")
class ClusterOfAClassIT {
  @Order(1)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace();

  @Order(2)
  @RegisterExtension
  static final ProductionClass production = new ProductionClass(namespace);

  @Order(3)
  @RegisterExtension
  static final ClusterApi clusterApi = new ClusterApi();

  @RegisterExtension static final Worker worker = new Worker();

  @Test
  void itsTenantHasAllThatTheClassGives() {
    clusterApi.install();
    namespace
        .kubectl()
        .apply(
            """
            apiVersion: cluster.x-k8s.io/v1beta2
            kind: Cluster
            metadata: {name: shop}
            spec:
              controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KamajiControlPlane, name: shop}
            ---
            apiVersion: controlplane.cluster.x-k8s.io/v1alpha2
            kind: KamajiControlPlane
            metadata: {name: shop}
            spec: {className: %s, version: v1.34.3}
            """
                .formatted(namespace.name()));
    namespace.object("ktcp/shop").awaitTrue("Available");
    Tenant tenant = namespace.tenant("shop").awaitReady();

    production.assertEncryptedAuditedAndBackedUp("shop");
    worker.join(tenant);
    ProductionClass.awaitNodeMetrics(tenant);
    namespace.object("ktcp/shop").awaitTrue("AddonsReady");
  }
}
