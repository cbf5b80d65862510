package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.takeover.KamajiRelease.OUR_IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The releases of Kamaji that {@link TakeoverIT} does not start from, and the way back. */
@Tag("slow")
class EtcdTakeoverIT {
  @RegisterExtension static final WithoutOurRelease withoutOurRelease = new WithoutOurRelease();

  @Test
  void aSelfSignedEtcdIsKeptRenewedAndUpgraded() {
    try (KamajiRelease release = new KamajiRelease(OldEtcd.Mode.SELF_SIGNED)) {
      release.install("--set=kamaji-etcd.serviceMonitor.enabled=true");
      OldEtcd etcd = release.etcd;
      etcd.etcdctl().run("put", "keepsake", "kept");
      // Some versions of that chart delete this hook once it has run.
      release.kubectl.run("delete", "serviceaccount/kamaji-etcd");
      Fingerprints before = etcd.fingerprints();
      assertHarmIsRefused(release);

      // None of the release's values: the cluster alone says what to keep.
      release.upgrade().run(OUR_IMAGE);
      release.awaitOurOperator();

      etcd.fingerprints().assertSameAs(before);
      assertThat(release.kubectl.names("servicemonitors")).hasSize(1);
      assertThat(release.kubectl.names("secret", "kamaji-etcd-ca")).isEmpty();

      etcd.age();
      etcd.awaitRenewal();

      release.upgrade().run("--reuse-values", "--set=kamaji-etcd.image.tag=" + OldEtcd.NEWER_TAG);
      etcd.awaitMembers();
      assertThat(release.kubectl.pods(OldEtcd.PODS))
          .extracting(pod -> pod.getSpec().getContainers().get(0).getImage())
          .hasSize(3)
          .containsOnly(OldEtcd.IMAGE + OldEtcd.NEWER_TAG);
      assertThat(etcd.etcdctl().run("get", "keepsake", "--print-value-only")).isEqualTo("kept\n");

      Fingerprints upgraded = etcd.fingerprints();
      release.helm.run("uninstall", "kamaji");
      etcd.fingerprints().assertSameAs(upgraded);
      release.helm.run("install", "kamaji", "deploy/helm/kamaji");
      release.awaitOurOperator();
      etcd.fingerprints().assertSameAs(upgraded);
    }
  }

  @Test
  void secretsThatCertificatesOwnSurviveAndChangeHandsWhenThoseGo() {
    try (KamajiRelease release = new KamajiRelease(OldEtcd.Mode.CERT_MANAGER)) {
      release.install();
      OldEtcd etcd = release.etcd;
      etcd.letCertificatesOwnTheirSecrets();
      Fingerprints before = etcd.fingerprints();

      besideACrdsRelease(
          release,
          () -> {
            release.upgrade().run("--reset-then-reuse-values", OUR_IMAGE);
            release.awaitOurOperator();
          });

      etcd.fingerprints().assertSameAs(before);
      assertThat(release.kubectl.names("certificates"))
          .hasSize(4)
          .noneMatch(name -> name.contains("serving-cert"));
      assertThat(release.kubectl.names("issuers")).hasSize(2);

      etcd.age();
      release.kubectl.run("delete", "certificates,issuers", "--all", "--cascade=orphan");
      etcd.awaitRenewal();
      Fingerprints renewed = etcd.fingerprints();
      release.upgrade().run("--reuse-values");

      etcd.fingerprints().assertSameAs(renewed);
      assertThat(release.kubectl.names("certificates,issuers")).isEmpty();
    }
  }

  @Test
  void aRollbackBringsKamajiBackAndLeavesEtcdAlone() {
    try (KamajiRelease release = new KamajiRelease(OldEtcd.Mode.CERT_MANAGER)) {
      release.install("--server-side=false");
      Fingerprints before = release.etcd.fingerprints();
      release.upgrade().run("--reset-then-reuse-values", OUR_IMAGE);
      release.awaitOurOperator();

      release.helm.run("rollback", "kamaji", "1");

      release.kubectl.run("rollout", "status", "deployment/kamaji", "--timeout=3m");
      assertThat(release.kubectl.get(JsonNode.class, "deployment/kamaji").findValuesAsText("image"))
          .containsExactly("clastix/kamaji:stand-in");
      assertThat(release.kubectl.names("certificates")).hasSize(5);
      release.etcd.fingerprints().assertSameAs(before);

      assertOtherReleasesAreRefused(release);
    }
  }

  /** Runs the takeover beside a release that holds the CRDs, then upgrades and removes that one. */
  private static void besideACrdsRelease(KamajiRelease release, Runnable takeover) {
    String[] crds = MANAGEMENT.names("--filename=kubernetes/crds").toArray(String[]::new);
    Fingerprints before = new Fingerprints().of(MANAGEMENT, "/spec/group", crds);
    release.helm.run(
        "install", "kamaji-crds", "src/test/resources/takeover/crds-release", "--take-ownership");

    takeover.run();
    release.helm.run("upgrade", "kamaji-crds", "deploy/helm/kamaji-crds", "--reuse-values");
    release.helm.run("uninstall", "kamaji-crds", "--wait");

    new Fingerprints().of(MANAGEMENT, "/spec/group", crds).assertSameAs(before);
  }

  /** Edits the release into others that cannot be taken over as asked. It is of no use after. */
  private static void assertOtherReleasesAreRefused(KamajiRelease release) {
    Command upgrade = release.upgrade().with("--reset-then-reuse-values");
    Kubectl kubectl = release.kubectl;
    assertThat(upgrade.attempt("--set=kamaji-etcd.certManager.peerCert.nameOverride=x").refusal())
        .contains("does not mount Secret x");
    assertThat(upgrade.attempt("--set=kamaji-etcd.certManager.ca.nameOverride=x").refusal())
        .contains("Secret x must hold etcd's CA");

    kubectl.run("rollout", "pause", "deployment/kamaji");
    kubectl.run("set", "image", "deployment/kamaji", "manager=localhost/mirror:edge");
    assertThat(upgrade.attempt("--set=image.repository=localhost/mirror").refusal())
        .contains("localhost/mirror:edge is the Go operator");

    kubectl.run("scale", "statefulset/kamaji-etcd", "--replicas=0");
    kubectl.run("set", "image", "statefulset/kamaji-etcd", "etcd=" + OldEtcd.IMAGE + "v3.5.17");
    assertThat(upgrade.attempt("--set=kamaji-etcd.image.tag=" + OldEtcd.NEWER_TAG).refusal())
        .contains("must go to 3.5.26");
  }

  private static void assertHarmIsRefused(KamajiRelease release) {
    Map.of(
            "kamaji-etcd.deploy=false", "Helm would delete StatefulSet kamaji-etcd",
            "kamaji-etcd.fullnameOverride=other", "is named kamaji-etcd",
            "kamaji-etcd.clusterDomain=example.test", "not named under example.test",
            "kamaji-etcd.image.tag=v3.5.17", "cannot go from 3.6.12 to 3.5.17",
            "kamaji-etcd.image.tag=v3.8.0", "one minor version at a time",
            "installCRDs=false", "the cluster has Kamaji's CRDs",
            "image.repository=clastix/kamaji", "Go operator")
        .forEach(
            (value, reason) ->
                assertThat(release.upgrade().attempt("--set", value).refusal()).contains(reason));
  }
}
