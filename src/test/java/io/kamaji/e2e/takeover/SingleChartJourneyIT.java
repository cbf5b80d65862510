package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.StoreAnnotations;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From a release of Kamaji's chart 1.0.0, with a tenant on the etcd that it holds itself. */
@Tag("slow")
class SingleChartJourneyIT {
  @RegisterExtension static final WithoutOurRelease withoutOurRelease = new WithoutOurRelease();

  @Test
  void theTenantKeepsItsDataThroughTheTakeoverARenewalAndAnUpgradeOfEtcd() {
    try (KamajiTenant tenant = new KamajiTenant();
        KamajiRelease release = new KamajiRelease(OldEtcd.Mode.SINGLE_CHART)) {
      OldEtcd etcd = release.etcd;
      release.install("--server-side=false", "--set=etcd.image.tag=" + OldEtcd.TAG);
      tenant.provision(etcd);
      Kubectl inside = tenant.resource.inside().in("kube-system");
      inside.run("create", "configmap", "keepsake");
      Fingerprints before = etcd.fingerprints();

      MANAGEMENT.run(
          "annotate", "datastore/default", StoreAnnotations.SHARED_BY_TRUSTED_PARTIES + "=true");
      release.upgrade().run("--reuse-values", KamajiRelease.OUR_IMAGE);
      release.awaitOurOperator();
      tenant.resource.awaitReady();

      etcd.fingerprints().assertSameAs(before);
      assertThat(release.kubectl.names("statefulsets")).containsExactly("statefulset.apps/etcd");
      assertThat(etcd.etcdctl().run("role", "get", tenant.uid))
          .contains("/" + tenant.uid + "0")
          .doesNotContain("\\0");

      etcd.age();
      etcd.awaitRenewal();
      release.upgrade().run("--reuse-values", "--set=kamaji-etcd.image.tag=" + OldEtcd.NEWER_TAG);
      etcd.awaitMembers();

      assertThat(release.kubectl.pods(etcd.pods))
          .extracting(pod -> pod.getSpec().getContainers().get(0).getImage())
          .hasSize(3)
          .containsOnly(OldEtcd.IMAGE + OldEtcd.NEWER_TAG);
      eventually("the tenant writes to what it had")
          .untilAsserted(
              () -> inside.run("label", "--overwrite", "configmap/keepsake", "kept=yes"));
    }
  }
}
