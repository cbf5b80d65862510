package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From Kamaji's default release with a running tenant, step by step to a tenant like our own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TakeoverIT {
  @RegisterExtension static final WithoutOurRelease withoutOurRelease = new WithoutOurRelease();

  private static KamajiRelease release;
  private static KamajiTenant tenant;

  /** With the kubeconfig that Kamaji issued. */
  private static Kubectl inside;

  private static String[] secrets;

  @BeforeAll
  static void installKamaji() {
    release = new KamajiRelease(OldEtcd.Mode.CERT_MANAGER);
    tenant = new KamajiTenant();
    // As Helm 3 installs; upgrades then go on with three-way merges.
    release.install("--server-side=false", "--set=kubeconfigGenerator.enabled=true");
    tenant.provision(release.etcd);
    inside = tenant.resource.inside().in("kube-system");
    inside.run("create", "configmap", "keepsake", "--from-literal=kept=yes");
    secrets = tenant.host.names("secrets").toArray(String[]::new);
  }

  @AfterAll
  static void removeIt() {
    try {
      release.close();
    } finally {
      tenant.close();
    }
  }

  @Test
  @Order(1)
  void theUpgradeAdoptsTheTenantAndDisturbsNothing() {
    Fingerprints etcd = release.etcd.fingerprints();
    Fingerprints before = tenantFingerprints();
    assertThat(release.upgrade().attempt("--reuse-values").refusal()).contains("hack/image");

    whileTheTenantServes(
        () -> {
          release.upgrade().run("--reuse-values", KamajiRelease.OUR_IMAGE);
          release.awaitOurOperator();
          tenant.resource.awaitReady();
          eventually("the objects inside have had their pass")
              .untilAsserted(
                  () ->
                      assertThat(configMap("kubelet-config", "kubelet"))
                          .doesNotContain("imagePullCredentialsVerificationPolicy"));
        });

    tenantFingerprints().assertSameAs(before);
    release.etcd.fingerprints().assertSameAs(etcd);
    JsonNode metadata = tenant.resource.read().get("metadata");
    assertThat(metadata.at("/annotations").has("kamaji.clastix.io/adopted")).isTrue();
    assertThat(metadata.get("finalizers").valueStream().map(JsonNode::asText))
        .containsExactly("finalizer.kamaji.clastix.io");
    assertThat(release.kubectl.names("certificates,issuers,deployments"))
        .containsExactly("deployment.apps/kamaji", "deployment.apps/kamaji-waker");
    assertThat(
            MANAGEMENT
                .get(JsonNode.class, "crd", KamajiRelease.TENANT_CRD)
                .at("/spec/conversion/strategy")
                .asText())
        .isEqualTo("None");
  }

  @Test
  @Order(2)
  @Tag("slow")
  void etcdsCertificatesAreRenewedUnderTheRunningTenant() {
    Fingerprints before = tenantFingerprints().pods(release.kubectl, OldEtcd.PODS);

    whileTheTenantServes(
        () -> {
          release.etcd.age();
          release.etcd.awaitRenewal();
        });

    tenantFingerprints().pods(release.kubectl, OldEtcd.PODS).assertSameAs(before);
    release.etcd.replaceAMember();
    // This takes the operator's renewed identity.
    Tenant newcomer = new Tenant(tenant.host, "newcomer").asleep().create();
    String uid = newcomer.field("/metadata/uid");
    Command etcdctl = release.etcd.etcdctl();
    eventually("a new tenant gets its user")
        .untilAsserted(() -> assertThat(etcdctl.run("user", "list")).contains(uid));
    newcomer.delete();
  }

  @Test
  @Order(3)
  @Tag("slow")
  void aChangedSpecRollsItOntoOurTemplateWithoutOurSecurityContexts() {
    Fingerprints before = keysAndAddons();
    // Kamaji mounts the whole of this Secret, key included, as a trust directory.
    String leftover = "\"secretName\":\"alpha-ca\"";
    assertThat(template().toString()).contains(leftover);

    tenant
        .resource
        .attemptPatch("spec: {controlPlane: {deployment: {extraArgs: {apiServer: [--v=1]}}}}")
        .output();
    tenant.resource.awaitReady();
    // Kamaji's pod has no shutdown delay, so it refuses connections before kube-proxy drops it.
    eventually("only our pod serves")
        .untilAsserted(
            () -> {
              assertThat(tenant.resource.pods()).hasSize(1);
              assertThat(LocalCluster.onNode("iptables-save").run("-t", "nat").lines())
                  .filteredOn(
                      rule -> rule.contains("/alpha:kube-apiserver") && rule.contains("-j DNAT"))
                  .hasSize(1);
            });

    assertThat(template().toString())
        .contains("--v=1", "--etcd-prefix=/" + tenant.uid, "konnectivity-server")
        .doesNotContain(leftover, "runAsNonRoot");
    assertThat(configMap("keepsake", "kept")).isEqualTo("yes");
    keysAndAddons().assertSameAs(before);
  }

  @Test
  @Order(4)
  @Tag("slow")
  void optingInBringsOurDefaultsInOneRollout() {
    Fingerprints keys = new Fingerprints().of(tenant.host, "/data", secrets);
    int revisions = tenant.host.names("replicasets").size();

    tenant.host.run("annotate", "tcp/alpha", "kamaji.clastix.io/use-defaults=true");

    eventually("the pods are restricted")
        .untilAsserted(() -> assertThat(template().toString()).contains("\"runAsNonRoot\":true"));
    tenant.host.run("rollout", "status", "deployment/alpha", "--timeout=5m");
    eventually("kube-proxy knows the pod network")
        .untilAsserted(
            () -> assertThat(configMap("kube-proxy", "config.conf")).contains("10.245.0.0/16"));
    tenant.resource.awaitReady();
    assertThat(tenant.host.names("replicasets")).hasSize(revisions + 1);
    assertThat(inside.get(JsonNode.class, "deployment/coredns").findValuesAsText("image"))
        .containsExactly("registry.k8s.io/coredns/coredns:v1.14.2");
    assertThat(configMap("keepsake", "kept")).isEqualTo("yes");
    new Fingerprints().of(tenant.host, "/data", secrets).assertSameAs(keys);
  }

  @Test
  @Order(5)
  @Tag("slow")
  void deletingItRemovesWhatKamajiMadeInTheStore() {
    tenant.resource.delete();

    Command etcdctl = release.etcd.etcdctl();
    assertThat(etcdctl.run("get", "--prefix", "--keys-only", "/" + tenant.uid + "/")).isBlank();
    assertThat(etcdctl.run("user", "list") + etcdctl.run("role", "list"))
        .doesNotContain(tenant.uid);
    eventually("its Secrets are gone")
        .untilAsserted(() -> assertThat(tenant.host.names("secrets")).isEmpty());
  }

  private static Fingerprints tenantFingerprints() {
    return keysAndAddons()
        .of(tenant.host, "/spec/template", "deployment/alpha")
        .of(tenant.host, "/spec", "service/alpha")
        .pods(tenant.host, "kamaji.clastix.io/name=alpha");
  }

  private static Fingerprints keysAndAddons() {
    return new Fingerprints()
        .of(tenant.host, "/data", secrets)
        .of(inside, "/data", "configmap/coredns", "configmap/kube-proxy")
        .of(inside, "/spec", "service/kube-dns")
        .of(
            inside,
            "/spec/template",
            "deployment/coredns",
            "daemonset/kube-proxy",
            "daemonset/konnectivity-agent");
  }

  private static JsonNode template() {
    return tenant.host.get(JsonNode.class, "deployment/alpha").at("/spec/template");
  }

  private static String configMap(String name, String key) {
    return inside.get(JsonNode.class, "configmap", name).get("data").get(key).asText();
  }

  /** Writes to the tenant again and again during the work. One failed write fails the test. */
  private static void whileTheTenantServes(Runnable work) {
    AtomicBoolean done = new AtomicBoolean();
    Command write = inside.command().with("annotate", "configmap/keepsake", "--overwrite");
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                eventually("the work ends")
                    .forever()
                    .until(
                        () -> {
                          boolean last = done.get();
                          write.run("at=" + System.nanoTime());
                          return last;
                        }));
    try {
      work.run();
    } finally {
      done.set(true);
    }
    try {
      writer.join();
    } catch (CompletionException e) {
      // The namespace is gone by the time anyone reads this, and with it the reason.
      String events = tenant.host.run("get", "events", "--sort-by=.lastTimestamp");
      throw new AssertionError("a write failed; the tenant's events:\n" + events, e.getCause());
    }
  }
}
