package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.REMOTE;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A control plane whose tenant lives in a second cluster, under that cluster's operator. */
class RemoteControlPlaneIT {
  @RegisterExtension static final Sandbox THERE = Sandbox.elsewhere();

  @RegisterExtension
  static final Sandbox HERE =
      Sandbox.withProvider(
          "--feature-gates=ExternalClusterReference=true,ExternalClusterReferenceCrossNamespace=true");

  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);
  private static final SecretData ACCESS =
      RemotePlacement.access(THERE.server.address(), ApiServer.OPERATOR);

  private final TestControlPlane plane = TestControlPlane.in(HERE);
  private final String secret = TestHost.uniqueName("access");

  @Test
  void isCreatedFollowedAndDeletedCleanly() {
    TestTenant tenant = place();
    plane.await(
        """
        metadata:
          finalizers: [ecr.kamaji.clastix.io/finalizer]
          annotations: {kamaji.clastix.io/remote-name: %s}
        """
            .formatted(tenant.name()));
    assertThat(tenant.get().path("metadata").has("ownerReferences")).isFalse();
    assertThat(HERE.tenants.names()).doesNotContain(plane.name(), tenant.name());
    assertThat(THERE.secrets.names()).noneMatch(name -> name.startsWith(plane.cluster()));
    plane.awaitAuthority(tenant);
    plane.awaitEndpoint(THERE.services.get(tenant.name()).at("/spec/clusterIP").asText(), 6443);

    // admin.svc could not be reached from here.
    SecretData old = plane.secret("kubeconfig");
    plane.patch("{spec: {network: {advertiseAddress: 198.51.100.1}}}");
    eventually(() -> assertThat(plane.secret("kubeconfig")).isNotEqualTo(old));
    plane.awaitKubeconfig(tenant, "admin.conf");
    plane.awaitEndpoint("198.51.100.1", 6443);

    String schema = tenant.schema();
    HERE.controlPlanes.delete(plane.name());

    HERE.controlPlanes.awaitGone(plane.name());
    assertThat(THERE.tenants.exists(tenant.name())).isFalse();
    assertThat(ETCD.users()).doesNotContain(schema);
  }

  @Test
  void changesOverThereAreSeenAtOnce() {
    TestTenant tenant = place();
    SecretData old = plane.secret("kubeconfig");

    THERE.secrets.patch(
        tenant.name() + "-admin-kubeconfig",
        "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}");
    eventually(() -> assertThat(plane.secret("kubeconfig")).isNotEqualTo(old));
    plane.awaitKubeconfig(tenant, "admin.conf");

    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 5}}}}");
    awaitReplicas(tenant, 1);
  }

  @Test
  void usesTheKubeconfigAsItIsNowAndNeverItsOwnCredentials() {
    TestTenant tenant = place();

    setAccess(
        RemotePlacement.access(
            THERE.server.address(), Certificates.client(ApiServer.CA, "visitor")));
    eventually(
        () ->
            assertThat(Manifests.condition(plane.get(), "Available").path("message").asText())
                .contains("visitor", "forbidden"));
    plane.patch("{spec: {replicas: 3}}");
    plane.awaitCondition("Available", "False", "NotAvailable");
    awaitReplicas(tenant, 1);

    setAccess(RemotePlacement.access(TestHost.freeAddress(), ApiServer.OPERATOR));
    plane.awaitWaiting(REMOTE, "RemoteUnreachable");

    setAccess(ACCESS);
    awaitReplicas(tenant, 3);
    plane.awaitSucceeded(REMOTE);
  }

  @Test
  void theSecretMayBeInAnotherNamespace() {
    Resources defaultSecrets = new Resources("/api/v1/namespaces/default/secrets");
    plane.create(
        Manifests.merged(
            plane.manifest(RemotePlacement.spec(secret, THERE.namespace)),
            "{spec: {deployment: {externalClusterReference: {kubeconfigSecretNamespace:"
                + " default}}}}"),
        "{}");
    plane.awaitWaiting(REMOTE, "KubeconfigNotFound");

    defaultSecrets.create(Manifests.secret(secret, ACCESS));

    plane.awaitSucceeded(CREATED);
    assertThat(THERE.tenants.exists(remoteName())).isTrue();
  }

  @Test
  void deletionNeedsNeitherTheClusterNorTheTenant() {
    TestTenant tenant = place();
    HERE.clusters.delete(plane.cluster());
    plane.awaitWaiting(CREATED, "WaitingForCluster");
    THERE.tenants.delete(tenant.name());
    THERE.tenants.awaitGone(tenant.name());

    HERE.controlPlanes.delete(plane.name());

    HERE.controlPlanes.awaitGone(plane.name());
    assertThat(THERE.tenants.exists(tenant.name())).isFalse();
  }

  /** Under a wrong path everything is "not found", as behind a proxy that has lost its route. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deletionWaitsForAnAddressWithNoApiServerAndSaysSo(boolean wrongPath) {
    TestTenant tenant = place();
    String url = THERE.server.address().url();
    String wrong = wrongPath ? url + "/lost" : TestHost.freeAddress().url();
    HERE.clusters.delete(plane.cluster());
    setAccess(
        ACCESS.with(RemotePlacement.KEY, ACCESS.text(RemotePlacement.KEY).replace(url, wrong)));
    plane.awaitWaiting(REMOTE, "RemoteUnreachable");

    HERE.controlPlanes.delete(plane.name());
    plane.awaitWaiting(REMOTE, "RemoteUnreachable");

    setAccess(ACCESS);
    HERE.controlPlanes.awaitGone(plane.name());
    assertThat(THERE.tenants.exists(tenant.name())).isFalse();
  }

  @Test
  void aTenantThatHasServedIsReplacedOnlyOnRequest() {
    TestTenant tenant = place();
    SecretData ca = plane.secret("ca");
    HERE.controlPlanes.patch(plane.name() + "/status", "{status: {initialized: true}}");
    plane.await("{status: {initialization: {controlPlaneInitialized: true}}}");

    THERE.tenants.delete(tenant.name());

    assertThat(plane.awaitWaiting(CREATED, "TenantMissing")).contains("start-empty");
    assertThat(THERE.tenants.exists(tenant.name())).isFalse();
    assertThat(plane.secret("ca")).isEqualTo(ca);

    plane.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
    plane.awaitSucceeded(CREATED);
    assertThat(THERE.tenants.exists(tenant.name())).isTrue();
  }

  /** As when their namespace is deleted. */
  @Test
  void theKubeconfigMayGoBeforeTheControlPlane() {
    TestTenant tenant = place();
    HERE.secrets.delete(secret);
    assertThat(plane.awaitWaiting(REMOTE, "KubeconfigNotFound")).contains(secret);

    HERE.controlPlanes.delete(plane.name());

    HERE.controlPlanes.awaitGone(plane.name());
    assertThat(THERE.tenants.exists(tenant.name())).isFalse();
  }

  @Test
  void aMoveKeepsTheTenantAndTheCopyTakesItUp() {
    TestTenant tenant = place();
    JsonNode uid = tenant.get().at("/metadata/uid");
    JsonNode copy = Manifests.backupOf(plane.get());

    plane.patch(TestControlPlane.FOR_MOVE);
    HERE.controlPlanes.delete(plane.name());
    TestControlPlane.awaitEarlierPasses(HERE);
    HERE.controlPlanes.erase(plane.name());
    HERE.clusters.delete(plane.cluster());
    HERE.secrets.delete(plane.cluster() + "-ca");
    HERE.secrets.delete(plane.cluster() + "-kubeconfig");

    plane.create(Manifests.merged(copy, "{spec: {replicas: 3}}"), "{}");

    awaitReplicas(tenant, 3);
    plane.awaitAuthority(tenant);
    assertThat(tenant.get().at("/metadata/uid")).isEqualTo(uid);
    assertThat(THERE.tenants.exists(remoteName())).isFalse();
  }

  @Test
  void namingAnothersTenantGivesNoHoldOnIt() {
    TestTenant theirs = place();
    TestControlPlane other = TestControlPlane.in(HERE);

    other.create(
        Manifests.merged(
            other.manifest(RemotePlacement.spec(secret, THERE.namespace)),
            "{metadata: {annotations: {kamaji.clastix.io/remote-name: %s}}, spec: {replicas: 3}}"
                .formatted(theirs.name())),
        "{}");

    other.awaitWaiting(CREATED, "NameConflict");
    HERE.controlPlanes.delete(other.name());
    HERE.controlPlanes.awaitGone(other.name());
    THERE.tenants.awaitHolding(
        theirs.name(),
        "{metadata: {deletionTimestamp: null}, spec: {controlPlane: {deployment: {replicas: 1}}}}");
  }

  private TestTenant place() {
    HERE.secrets.create(Manifests.secret(secret, ACCESS));
    plane.create(RemotePlacement.spec(secret, THERE.namespace)).awaitSucceeded(SECRETS);
    plane.awaitSucceeded(REMOTE);
    TestTenant tenant = new TestTenant(THERE, remoteName());
    tenant.awaitSettled();
    return tenant;
  }

  private String remoteName() {
    return "kcp-" + plane.get().at("/metadata/uid").asText();
  }

  private void setAccess(SecretData access) {
    HERE.secrets.patch(secret, Manifests.dataPatch(access));
  }

  private static void awaitReplicas(TestTenant tenant, int replicas) {
    THERE.tenants.awaitHolding(
        tenant.name(), "{spec: {controlPlane: {deployment: {replicas: " + replicas + "}}}}");
  }
}
