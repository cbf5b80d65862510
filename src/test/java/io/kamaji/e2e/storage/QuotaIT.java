package io.kamaji.e2e.storage;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Snapshot;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant past its quota, as its administrator and its nodes meet it. */
@Tag("slow")
class QuotaIT {
  private static final String DENIAL = "stores more than its quota allows";
  private static final String LEASE =
      "---\n{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: %s}}";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void itReadsDeletesAndKeepsItsNodesButDoesNotGrowUntilItIsBackUnder() {
    Tenant tenant = namespace.tenant("quota").create().awaitReady();
    Kubectl inside = tenant.inside();
    Kubectl node =
        new Kubectl(inside.command().with("--as=system:node:one", "--as-group=system:nodes"));
    inside.run("create", "configmap", "kept", "--from-literal=a=b");
    inside
        .create(
            "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: large}, data: {a: %s}}"
                .formatted("x".repeat(1_000_000)))
        .output();
    inside.create(LEASE.formatted("election")).output();

    tenant.patch("spec: {dataStoreQuota: {size: 1M}}");
    assertThat(tenant.awaitFalse("WithinQuota", "QuotaExceeded")).contains("spec.dataStoreQuota");
    eventually("growth is denied")
        .untilAsserted(() -> assertDenied(inside, "create", "configmap", "more"));
    assertDenied(inside, "annotate", "configmap", "kept", "more=text");
    assertDenied(inside, "create", "namespace", "more");
    assertDenied(inside.in("kube-system"), "create", "configmap", "more");

    assertThat(inside.configValue("kept", "a")).isEqualTo("b");
    assertThat(inside.run("auth", "can-i", "get", "pods")).isEqualTo("yes\n");
    inside.run("annotate", "lease", "election", "renewed=yes");
    node.create("---\n{apiVersion: v1, kind: Node, metadata: {name: one}}").output();
    node.in("kube-node-lease").create(LEASE.formatted("one")).output();
    node.in("kube-node-lease").run("annotate", "lease", "one", "renewed=yes");
    inside.run("cordon", "one");
    Snapshot.assertComesBackWhenDeleted(
        inside, "validatingwebhookconfiguration/kamaji-write-permissions");

    // An API server must be able to start under the limit.
    namespace.kubectl().run("delete", "pod", tenant.pods().get(0).getMetadata().getName());
    eventually("the API is back")
        .ignoreExceptions()
        .untilAsserted(() -> assertDenied(inside, "create", "configmap", "more"));
    tenant.awaitReady();

    inside.run("delete", "configmap", "large");
    tenant.awaitTrue("WithinQuota");
    eventually("growth is allowed").untilAsserted(() -> inside.run("create", "configmap", "more"));
  }

  private static void assertDenied(Kubectl as, String... words) {
    assertThat(as.command().with(words).attempt("--dry-run=server").refusal()).contains(DENIAL);
  }
}
