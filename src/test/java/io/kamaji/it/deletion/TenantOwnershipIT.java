package io.kamaji.it.deletion;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.deletion.DeletionFixture.PAUSE_PLANE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.deletion.DeletionFixture.Marked;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which Secrets go with a deleted tenant, and which tenant a control plane may take or replace. */
class TenantOwnershipIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.emptyElsewhere();

  @Order(2)
  @RegisterExtension
  static final DeletionFixture FIXTURE = new DeletionFixture(SANDBOX);

  private final Http api = SANDBOX.server.http();

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void aUsersSecretsOutliveTheTenantAndItsSuccessor(String propagation) {
    String name = TestHost.uniqueName("own") + "x";
    Map<String, SecretData> given =
        Map.of(
            name + "-ca", Certificates.asData("ca", Certificates.issuer().authority("mine")),
            name + "-front-proxy-ca-certificate",
                Certificates.asData("front-proxy-ca", Certificates.issuer().authority("proxy")));
    given.forEach((secret, data) -> SANDBOX.secrets.create(Manifests.secret(secret, data)));

    for (int life = 0; life < 2; life++) {
      SANDBOX.create(Manifests.tenant(name));
      Marked tenant = FIXTURE.mark(name);
      FIXTURE.delete(SANDBOX.tenants, name, propagation);
      FIXTURE.assertDestroyed(tenant);
      SANDBOX.secrets.awaitGone(name + "-sa-certificate");
      FIXTURE.awaitCollected(tenant);
      given.forEach(FIXTURE::assertOutlives);
    }
  }

  @Test
  void soDoesOneThatAnEarlierReleaseMadeTheTenantsOwn() {
    String name = TestHost.uniqueName("earlier") + "x";
    SecretData ca = Certificates.asData("ca", Certificates.issuer().authority("mine"));
    SANDBOX.secrets.create(Manifests.secret(name + "-ca", ca));
    TestTenant tenant = SANDBOX.create(Manifests.merged(Manifests.tenant(name), TestTenant.PAUSE));
    api.send(
            "PATCH",
            SANDBOX.secrets.path() + "/" + name + "-ca?fieldManager=operator",
            "application/merge-patch+json",
            Manifests.merged(
                    Manifests.ownedBy(tenant.get(), true),
                    """
                    metadata:
                      labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: %s, kamaji.clastix.io/component: ca}
                    """
                        .formatted(name))
                .toString())
        .accepted();
    tenant.patch(TestTenant.RESUME);
    Marked marked = FIXTURE.mark(name);

    FIXTURE.delete(SANDBOX.tenants, name, "Foreground");

    FIXTURE.assertDestroyed(marked);
    FIXTURE.awaitCollected(marked);
    FIXTURE.assertOutlives(name + "-ca", ca);
  }

  @Test
  void soDoesAClustersAuthorityThatWasThereFirst() {
    TestControlPlane plane = TestControlPlane.in(SANDBOX);
    SecretData ca = Certificates.asData("tls", Certificates.issuer().authority("mine"));
    SANDBOX.secrets.create(Manifests.secret(plane.cluster() + "-ca", ca));
    SANDBOX.secrets.create(Manifests.secret(plane.name() + "-ca", ca));
    Marked tenant = FIXTURE.mark(plane.create("{}"));
    // With no owner, only this label makes clusterctl take it along.
    assertThat(SANDBOX.secrets.get(plane.name() + "-ca").at("/metadata/labels").fieldNames())
        .toIterable()
        .contains("clusterctl.cluster.x-k8s.io/move");

    SANDBOX.clusters.delete(plane.cluster());

    FIXTURE.assertDestroyed(tenant);
    SANDBOX.secrets.awaitGone(plane.cluster() + "-kubeconfig");
    FIXTURE.assertOutlives(plane.cluster() + "-ca", ca);
    FIXTURE.assertOutlives(plane.name() + "-ca", ca);
  }

  @Test
  void aControlPlaneLeavesAStandaloneTenantOfItsNameAlone() {
    TestControlPlane plane = TestControlPlane.in(SANDBOX);
    SANDBOX.create(Manifests.tenant(plane.name()));
    Marked tenant = FIXTURE.mark(plane.name());

    plane.create("{replicas: 3}");

    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(SANDBOX.tenants.get(plane.name()).path("metadata").has("ownerReferences")).isFalse();
    assertThat(plane.awaitWaiting(CREATED, "NameConflict")).contains("cluster-name");
    SANDBOX.clusters.delete(plane.cluster());
    SANDBOX.controlPlanes.awaitGone(plane.name());
    FIXTURE.assertRunning(tenant);
  }

  /** A restore, from an archive or of Kamaji's objects, brings the labels but no owner. */
  @Test
  void butAdoptsOneThatHasItsClustersLabel() {
    TestControlPlane plane = TestControlPlane.in(SANDBOX);
    SANDBOX.create(
        Manifests.merged(
            Manifests.tenant(plane.name()),
            "{metadata: {labels: {cluster.x-k8s.io/cluster-name: " + plane.cluster() + "}}}"));
    Marked tenant = FIXTURE.mark(plane.name());

    plane.create("{replicas: 3}");

    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 3}}");
    FIXTURE.assertRunning(tenant);
  }

  @Test
  void aTenantThatHasServedIsReplacedOnceForEachRequest() {
    TestControlPlane plane = FIXTURE.served(FIXTURE.plane());
    Marked first = FIXTURE.mark(plane);

    SANDBOX.tenants.delete(plane.name());

    FIXTURE.assertStaysMissing(plane, first);
    plane.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
    Marked second = FIXTURE.mark(plane);
    SANDBOX.tenants.delete(plane.name());
    FIXTURE.assertStaysMissing(plane, second);
  }

  @Test
  void aControlPlaneThatIsRestoredFirstWaitsForItsTenant() {
    TestControlPlane plane = FIXTURE.served(FIXTURE.plane());
    Marked tenant = FIXTURE.mark(plane);
    JsonNode backup = Manifests.backupOf(plane.get());
    plane.patch(PAUSE_PLANE);
    SANDBOX.controlPlanes.delete(plane.name());
    SANDBOX.controlPlanes.awaitGone(plane.name());
    SANDBOX.clusters.delete(plane.cluster());
    SANDBOX.tenants.awaitGone(tenant.name());

    plane.create(backup, "{}");

    FIXTURE.assertStaysMissing(plane, tenant);
    FIXTURE.bringBack(tenant);
    plane.awaitSucceeded(SECRETS);
    FIXTURE.assertIsBack(tenant);
  }
}
