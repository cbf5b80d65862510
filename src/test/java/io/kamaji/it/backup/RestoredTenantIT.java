package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreFixture.ETCD;
import static io.kamaji.it.backup.RestoreFixture.MARKER;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.it.support.tenant.UnrelatedTenant;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a restore gives back besides the data, and what it leaves out. */
class RestoredTenantIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final UnrelatedTenant neighbour = new UnrelatedTenant(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  @Test
  void theLeasesOfTheOriginalsApiServersAreLeftOut() {
    MovingTenant original = restoreFixture.tenant();
    List<String> kept = List.of(MARKER, "leases/kube-node-lease/apiserver-1");
    Stream.concat(
            kept.stream(),
            Stream.of(
                "masterleases/192.0.2.1",
                "peerserverleases/apiserver-abc",
                "leases/kube-system/apiserver-abc"))
        .forEach(name -> original.write(ETCD, name).text());
    TestTenant copy = new TestTenant(sandbox, TestHost.uniqueName("copy"));

    restoreFixture.restore(copy, restoreFixture.backUp(original.tenant()));

    assertThat(new MovingTenant(copy, copy.schema()).keysIn(ETCD))
        .containsExactly(MARKER, "kept", "leases/kube-node-lease/apiserver-1");
  }

  @Test
  void aDualStackTenantGetsThePrimaryFamilyOfTheArchivesData() {
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                "dual",
                """
                {controlPlane: {deployment: {replicas: 0}},
                 networkProfile: {serviceCidrs: ['fd00:96::/112', 10.96.0.0/16]}}
                """));
    // The management cluster has IPv4 alone.
    tenant.awaitWaiting("AddressFamilyMismatch");
    MovingTenant data = new MovingTenant(tenant, tenant.schema());
    data.write(ETCD, "namespaces/kube-system").text();
    data.annotate(Annotations.HIGHEST_STARTED_VERSION, "v1.33.4");
    sandbox.awaitEarlierPasses();
    JsonNode backup = backupFixture.backUp(tenant.name());
    String unrecorded =
        restoreFixture.archiveWith(
            backup,
            "{annotations: {kamaji.clastix.io/service-ip-family: null}}",
            List.of(RestoreFixture.key("namespaces/kube-system", 10)));

    restoreFixture.restore(tenant, unrecorded + ", overwrite: true");
    assertThat(sandbox.deployments.get(tenant.name()).toString())
        .contains("--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112");

    restoreFixture.restore(tenant, "backup: " + Manifests.nameOf(backup) + ", overwrite: true");
    assertThat(sandbox.deployments.get(tenant.name()).toString())
        .contains("--service-cluster-ip-range=fd00:96::/112,10.96.0.0/16");
  }

  @Test
  void aTenantComesBackWithItsGuardsAndWithoutItsOrders() {
    MovingTenant tenant = restoreFixture.tenant();
    tenant.write(ETCD, "namespaces/kube-system").text();
    tenant.annotate(Annotations.OLDEST_KUBELET, "v1.31");
    tenant.annotate(Annotations.HIGHEST_STARTED_VERSION, "v1.33.4");
    tenant.annotate(Annotations.KUBECONFIG_SECRET_KEY, "admin.svc");
    tenant.annotate(Annotations.ABANDON_DATA, "false");
    tenant.annotate("helm.sh/resource-policy", "keep");
    String backup = restoreFixture.backUp(tenant.tenant());
    restoreFixture.destroy(tenant.tenant());

    restoreFixture.restore(tenant.tenant(), backup);

    JsonNode annotations = tenant.tenant().get().at("/metadata/annotations");
    assertThat(annotations.path(Annotations.HIGHEST_STARTED_VERSION).asText()).isEqualTo("v1.33.4");
    assertThat(annotations.path(Annotations.KUBECONFIG_SECRET_KEY).asText()).isEqualTo("admin.svc");
    assertThat(annotations.path(Annotations.OLDEST_KUBELET).asText()).isEqualTo("v1.31");
    assertThat(annotations.path("helm.sh/resource-policy").asText()).isEqualTo("keep");
    assertThat(annotations.path(Egress.ANNOTATION).asText()).isEqualTo("true");
    assertThat(annotations.has(Annotations.ABANDON_DATA)).isFalse();
    assertThat(
            sandbox
                .tenants
                .tryPatch(
                    tenant.tenant().name(),
                    Manifests.yaml("{spec: {kubernetes: {version: v1.32.0}}}"))
                .body())
        .contains("unable to downgrade");
  }

  @Test
  void aTenantGetsItsOldClusterIpOrSaysThatItHasAnother() {
    TestTenant tenant = restoreFixture.tenant().tenant();
    String address = endpoint(tenant);
    String backup = restoreFixture.backUp(tenant);
    restoreFixture.destroy(tenant);

    restoreFixture.restore(tenant, backup);
    assertThat(endpoint(tenant)).isEqualTo(address);

    restoreFixture.destroy(tenant);
    sandbox.services.create(
        Manifests.yaml(
            "{metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}"
                .formatted(address.replace(":6443", ""))));
    assertThat(restoreFixture.restore(tenant, backup).path("message").asText())
        .contains(address, endpoint(tenant), "Workers");
  }

  @Test
  void aTenantAsksItsLoadBalancerForItsOldAddress() {
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                "balanced",
                "{controlPlane: {deployment: {replicas: 0}, service: {serviceType:"
                    + " LoadBalancer}}}"));
    String assigned = "{status: {loadBalancer: {ingress: [{ip: 198.51.100.7}]}}}";
    tenant.awaitWaiting("WaitingForLoadBalancer");
    sandbox.services.patch("balanced/status", assigned);
    sandbox.tenants.awaitCondition("balanced", "Ready", "Sleeping");
    new MovingTenant(tenant, tenant.schema()).write(ETCD, MARKER).text();
    String backup = restoreFixture.backUp(tenant);
    restoreFixture.destroy(tenant);

    String restore =
        backupFixture.order(
            backupFixture.restores, "TenantRestore", "{tenant: balanced, %s}".formatted(backup));

    sandbox.services.awaitHolding("balanced", "{spec: {loadBalancerIP: 198.51.100.7}}");
    sandbox.services.patch("balanced/status", assigned);
    assertThat(completed(backupFixture.finish("balanced", restore)).path("message").asText())
        .doesNotContain("198.51.100.7");
  }

  @Test
  void restoredEncryptionKeysAreBackedUpBeforeTheTenantHasAnAddress() {
    TestTenant original = restoreFixture.tenant().tenant();
    RestoreFixture.encrypt(original);
    String backup = restoreFixture.backUp(original);
    TestTenant target =
        sandbox.create(
            Manifests.tenant(
                "unaddressed", "{controlPlane: {service: {serviceType: LoadBalancer}}}"));
    target.awaitWaiting("WaitingForLoadBalancer");

    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: unaddressed, overwrite: true, %s}".formatted(backup));

    backupFixture.restores.awaitHolding(restore, "{status: {phase: Starting}}");
    target.awaitWaiting("WaitingForLoadBalancer");
    byte[] archive =
        backupFixture.s3.read(
            sandbox.namespace, BackupFixture.archive(backupFixture.backUp(target.name())));
    assertThat(RestoreFixture.summaryOf(archive).manifest().secret("encryption-config").encoded())
        .isNotEmpty();
  }

  @Test
  void ofTwoRestoresOfOneArchiveOnlyOneTakesItsCa() {
    TestTenant lost = restoreFixture.tenant().tenant();
    SecretData ca = lost.secret("ca");
    String backup = restoreFixture.backUp(lost);
    restoreFixture.destroy(lost);
    List<String> names = List.of("twin-a", "twin-b");

    List<String> restores =
        names.stream()
            .map(
                name ->
                    backupFixture.order(
                        backupFixture.restores,
                        "TenantRestore",
                        "{tenant: %s, %s}".formatted(name, backup)))
            .toList();

    IntStream.range(0, 2)
        .forEach(i -> completed(backupFixture.finish(names.get(i), restores.get(i))));
    assertThat(names)
        .filteredOn(name -> sandbox.secret(name + "-ca").text("ca.key").equals(ca.text("ca.key")))
        .hasSize(1);
  }

  private static String endpoint(TestTenant tenant) {
    return tenant.get().at("/status/controlPlaneEndpoint").asText();
  }
}
