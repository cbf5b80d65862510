package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Snapshot;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The add-ons and the write permissions inside a tenant follow its spec. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InsideTenantIT {
  private static final String WEBHOOK = "validatingwebhookconfiguration/kamaji-write-permissions";
  private static final String SIGN_IN_WITH = "kamaji.clastix.io/kubeconfig-secret-key";
  private static final String STATE = "/status/kubernetesResources/version/status";
  private static final String CONFIG_MAP =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}";
  private static final String LEASE =
      "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: %s}}";

  enum Write {
    CREATE("new", "create"),
    UPDATE("kept", "annotate", "touched=yes"),
    DELETE("kept", "delete");

    private final String name;
    private final String words;

    Write(String name, String... words) {
      this.name = name;
      this.words = String.join(" ", words);
    }

    /** A dry run passes through admission like any write, and leaves the next test its objects. */
    Command.Result attempt(String inNamespace, String manifest) {
      return inside
          .in(inNamespace)
          .command()
          .with(words.split(" ", -1))
          .with("--dry-run=server", "--filename=-")
          .feed("---\n" + manifest.formatted(name));
    }
  }

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private static Tenant tenant;
  private static Kubectl inside;
  private static Kubectl system;

  @BeforeAll
  static void createTenant() {
    // Created asleep, so that the operator's very first call is made as a plain administrator.
    tenant = namespace.tenant("inside").withAddons().asleep().create();
    namespace.kubectl().run("annotate", "tcp/inside", SIGN_IN_WITH + "=admin.conf");
    namespace.kubectl().run("scale", "tcp/inside", "--replicas=1");
    inside = tenant.awaitReady().inside();
    system = inside.in("kube-system");
    inside.run("create", "configmap", "kept");
    system.run("create", "configmap", "kept");
    inside.in("kube-node-lease").create("---\n" + LEASE.formatted("kept")).output();
  }

  @Test
  @Order(1)
  void aChangeArrivesAndLeavesTheUsersReplicasAlone() {
    system.run("scale", "deployment/coredns", "--replicas=3");

    tenant.attemptPatch("spec: {addons: {coreDNS: {imageTag: v1.12.0}}}").output();
    tenant.awaitReady();

    assertThat(
            system.run("get", "deployment/coredns", "--output=jsonpath={.spec.replicas} {..image}"))
        .isEqualTo("3 registry.k8s.io/coredns/coredns:v1.12.0");
    assertThat(system.run("get", "configmap/kube-proxy", "--output=jsonpath={.data.config\\.conf}"))
        .contains("clusterCIDR: \"10.245.0.0/16\"", "maxPerCore: 0");
  }

  @Test
  @Order(2)
  void turningAddonsOffRemovesOnlyWhatIsOurs() {

    tenant.attemptPatch("spec: {addons: {coreDNS: null, kubeProxy: null}}").output();
    tenant.awaitReady();

    assertThat(
            system.names(
                "deployments,daemonsets,services,configmaps,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings",
                "--selector=kamaji.clastix.io/project"))
        .isNotEmpty()
        .noneMatch(name -> name.matches(".*(dns|prox).*"));

    // A new plan makes the operator look at every object again.
    system.run("create", "configmap", "coredns");
    tenant.attemptPatch("spec: {kubernetes: {kubelet: {cgroupfs: systemd}}}").output();
    tenant.awaitReady();

    assertThat(system.names("configmaps"))
        .contains("configmap/coredns", "configmap/kubelet-config");
    assertThat(tenant.field("/status/addons/coreDNS/enabled")).isEqualTo("false");
  }

  @ParameterizedTest
  @EnumSource
  @Order(4)
  void aFlagBlocksOnlyItsOperation(Write blocked) {
    namespace.kubectl().run("annotate", "tcp/inside", SIGN_IN_WITH + "-");
    block(blocked);

    for (Write write : Write.values()) {
      assertOutcome(write.attempt("default", CONFIG_MAP), write == blocked);
      assertOutcome(write.attempt("kube-system", CONFIG_MAP), false);
      // A node that cannot renew its lease is declared dead.
      assertOutcome(
          write.attempt("kube-node-lease", LEASE), write == blocked && write != Write.UPDATE);
    }
    assertThat(inside.run("auth", "can-i", "get", "pods")).isEqualTo("yes\n");
    eventually("the state says so").until(() -> tenant.field(STATE), "WriteLimited"::equals);
  }

  @Test
  @Order(5)
  void theOperatorStillRepairsWhatUsersMayNotCreate() {
    block(Write.CREATE);
    assertOutcome(inside.command().attempt("create", "namespace", "more"), true);

    Snapshot.assertComesBackWhenDeleted(inside, "clusterrolebinding/kubeadm:kubelet-bootstrap");
    Snapshot.assertComesBackWhenDeleted(inside.in("kube-public"), "configmap/cluster-info");
    Snapshot.assertComesBackWhenDeleted(inside, WEBHOOK);
  }

  @Test
  @Order(6)
  void liftingTheLimitRemovesTheWebhook() {
    assertThat(inside.names(WEBHOOK)).hasSize(1);

    tenant.patch("spec: {writePermissions: null}").awaitReady();

    assertThat(inside.names(WEBHOOK)).isEmpty();
    assertThat(tenant.field(STATE)).isEqualTo("Ready");
    eventually("writes pass").untilAsserted(() -> inside.run("create", "configmap", "new"));
  }

  private static void block(Write write) {
    tenant.patch(
        "spec: {writePermissions: {blockCreation: %b, blockUpdate: %b, blockDeletion: %b}}"
            .formatted(write == Write.CREATE, write == Write.UPDATE, write == Write.DELETE));
    eventually(write + " is denied")
        .untilAsserted(() -> assertOutcome(write.attempt("default", CONFIG_MAP), true));
  }

  private static void assertOutcome(Command.Result result, boolean denied) {
    if (denied) {
      assertThat(result.refusal())
          .contains(
              "the current Control Plane has limited write permissions, current changes are"
                  + " blocked: ",
              "removing the webhook may lead to an inconsistent state upon its completion");
    } else {
      assertThat(result.status()).as("%s: %s", result.words(), result.stderr()).isZero();
    }
  }
}
