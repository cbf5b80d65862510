package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.AuditLog;
import io.kamaji.e2e.support.AuditLog.Request;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the operator does once there is nothing to do. */
@Tag("slow")
class QuietOperatorIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();
  private static Tenant tenant;
  private static AuditLog creation;

  @BeforeAll
  static void createTenant() throws IOException {
    creation = AuditLog.fromNow();
    // On a starved machine these would lose their leases and exit, which the operator must report.
    String patient =
        """
        controlPlane:
          deployment:
            extraArgs:
              controllerManager: [--leader-elect-lease-duration=5m, --leader-elect-renew-deadline=4m]
              scheduler: [--leader-elect-lease-duration=5m, --leader-elect-renew-deadline=4m]
        """;
    tenant = namespace.tenant("quiet").withAddons().with(patient).create().awaitReady();
    // The Event that announces Ready may follow the status.
    AtomicInteger writes = new AtomicInteger();
    eventually("the first writes have ended")
        .during(Duration.ofSeconds(5))
        .until(
            () -> {
              int now = creation.writesBesidesTheLease().size();
              return writes.getAndSet(now) == now;
            });
    // The tenant's own controller manager starts later still, and writes the add-ons' status.
    AtomicReference<String> versions = new AtomicReference<>("");
    eventually("the objects inside the tenant are at rest")
        .during(Duration.ofSeconds(10))
        .until(
            () -> {
              String now = guestVersions();
              return versions.getAndSet(now).equals(now) && now.contains("kube-root-ca.crt");
            });
  }

  @Test
  void aNewTenantHasOneReplicaSet() throws IOException {
    assertThat(namespace.kubectl().names("replicasets")).hasSize(1);
    assertThat(creation.writesBesidesTheLease())
        .filteredOn(request -> request.resource().equals("deployments"))
        .hasSize(1);
  }

  @Test
  void atRestItWritesOnlyItsLease() throws IOException {
    assertQuiet(AuditLog.fromNow());
  }

  @Test
  void afterARestartItWritesOnlyItsLease() throws IOException {
    String guestVersions = guestVersions();
    AuditLog log = AuditLog.fromNow();

    OperatorPod.stop();
    OperatorPod.start();
    eventually("the new operator has passed over the tenant")
        .untilAsserted(
            () ->
                assertThat(OperatorPod.metrics())
                    .containsPattern(
                        "(?m)^controller_runtime_reconcile_total"
                            + "\\{controller=\"tenantcontrolplane\".*} [1-9]"));

    assertQuiet(log);
    assertThat(guestVersions()).isEqualTo(guestVersions);
    tenant.awaitReady();
  }

  @Test
  void itsRoleAllowsEverythingItAsksFor() throws IOException {
    assertThat(creation.requests())
        .isNotEmpty()
        .filteredOn(request -> request.status() == 403)
        .isEmpty();
  }

  private static void assertQuiet(AuditLog log) throws IOException {
    eventually("the operator stays quiet")
        .during(Duration.ofSeconds(35))
        .atMost(Duration.ofSeconds(50))
        .untilAsserted(() -> assertThat(log.writesBesidesTheLease()).isEmpty());
    // Shows that the log is live, and that the operator was running all along.
    assertThat(log.requests()).filteredOn(Request::isWrite).hasSizeGreaterThan(1);
  }

  /** The audit log does not cover tenants, but a change there shows in these versions. */
  private static String guestVersions() {
    return tenant
        .inside()
        .in("kube-system")
        .run(
            "get",
            "configmaps,services,deployments,daemonsets,roles,rolebindings,clusterrolebindings",
            "--output=custom-columns=KIND:.kind,NAME:.metadata.name,AT:.metadata.resourceVersion");
  }
}
