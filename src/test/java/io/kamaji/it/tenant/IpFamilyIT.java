package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.ClusterBackup;
import io.kamaji.it.support.tenant.TestTenant;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which IP family comes first in a dual-stack tenant, new or with a past. */
class IpFamilyIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String SIX_FIRST =
      """
      {networkProfile: {serviceCidrs: ["fd00:96::/112", 10.96.0.0/16],
                        podCidrs: ["fd00:244::/56", 10.244.0.0/16]}}
      """;
  private static final String FOUR_FIRST =
      """
      {networkProfile: {serviceCidrs: [10.96.0.0/16, "fd00:96::/112"],
                        podCidrs: [10.244.0.0/16, "fd00:244::/56"]}}
      """;
  private static final List<String> IPV6 =
      List.of(
          "--service-cluster-ip-range=fd00:96::/112,10.96.0.0/16",
          "--cluster-cidr=fd00:244::/56,10.244.0.0/16");
  private static final List<String> IPV4 =
      List.of(
          "--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112",
          "--cluster-cidr=10.244.0.0/16,fd00:244::/56");
  private static final String STARTED =
      "{metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.33.4}}}";

  @Test
  void aNewTenantKeepsItsOrder() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.yaml(TestHost.read(Path.of("src/test/resources/faults/ipv6-first.yaml"))));
    tenant.awaitWaiting("WaitingForLoadBalancer");

    giveAddresses(tenant, "[{ip: 192.0.2.1}]");
    assertThat(tenant.awaitWaiting("AddressFamilyMismatch")).contains("fd00:96::/112");
    assertThat(flags(tenant)).containsAll(IPV6);

    giveAddresses(tenant, "[{ip: 192.0.2.1}, {ip: '2001:db8::1'}]");
    tenant.awaitSettled();
    assertThat(flags(tenant)).containsAll(IPV6).contains("--advertise-address=2001:db8::1");
    assertThat(
            Certificates.hosts(
                Certificates.in(tenant.secret("api-server-certificate"), "apiserver")))
        .anyMatch(host -> host.startsWith("fd00:96:"));
  }

  @Test
  void aTenantThatHasRunKeepsItsFamilyThroughEditsAndWithoutItsAnnotations() {
    TestTenant tenant = SANDBOX.settledTenant("grown");
    tenant.patch(STARTED);

    tenant.patch("{spec: " + SIX_FIRST + "}");
    tenant.awaitSettled();
    assertThat(flags(tenant)).containsAll(IPV4);

    tenant.patch("{metadata: {annotations: null}}");
    SANDBOX.awaitEarlierPasses();
    assertThat(flags(tenant)).containsAll(IPV4);
  }

  @Test
  void aManifestFromGitGetsItsFamilyFromTheClaimSecret() {
    assertThat(flags(loseAndApplyAgain("recorded", SIX_FIRST, FOUR_FIRST, "{}"))).containsAll(IPV6);
  }

  @Test
  void withNoRecordTheRangesAreSortedAsTheyWereWhenItRan() {
    String unrecorded = "{data: {service-ip-family: null, pod-ip-family: null}}";

    assertThat(flags(loseAndApplyAgain("earlier", SIX_FIRST, SIX_FIRST, unrecorded)))
        .containsAll(IPV4);
  }

  /** Only the tenant's data and its Secrets survive; its claim Secret gets the given edit. */
  private static TestTenant loseAndApplyAgain(
      String name, String before, String after, String claimEdit) {
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, before));
    eventually(() -> assertThat(tenant.secret("datastore-claim").has("layout")).isTrue());
    Etcd.shared(Etcd.CURRENT)
        .run("put", "/" + tenant.schema() + "/namespaces/kube-system", "written");
    List<JsonNode> secrets =
        ClusterBackup.of(tenant).secrets().stream()
            .<JsonNode>map(secret -> Manifests.merged(secret, claimEdit))
            .toList();
    ClusterBackup.lose(tenant);

    ObjectNode manifest = Manifests.tenant(name, after);
    TestTenant again = new ClusterBackup(manifest, secrets).restoreInto(SANDBOX);
    eventually(() -> assertThat(SANDBOX.deployments.exists(name)).isTrue());
    return again;
  }

  private static void giveAddresses(TestTenant tenant, String ingress) {
    SANDBOX.services.patch(
        tenant.name() + "/status", "{status: {loadBalancer: {ingress: " + ingress + "}}}");
  }

  private static List<String> flags(TestTenant tenant) {
    return SANDBOX.deployments.get(tenant.name()).path("spec").findValues("args").stream()
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asText)
        .toList();
  }
}
