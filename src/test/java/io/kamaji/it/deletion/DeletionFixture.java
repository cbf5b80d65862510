package io.kamaji.it.deletion;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.capi.RemotePlacement;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.GarbageCollector;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An API server of its own with a real garbage collector, an operator, and tenants whose data is
 * marked. Register it after the sandbox.
 */
final class DeletionFixture implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  static final String[] FLAGS = {
    "--leader-elect=false", "--feature-gates=ExternalClusterReference=true"
  };
  static final String PAUSE_PLANE = "{metadata: {annotations: {cluster.x-k8s.io/paused: ''}}}";

  /** A tenant with a ConfigMap in its store, and what must outlive it if it is retained. */
  record Marked(Resources tenants, String name, String uid, String schema, SecretData ca) {
    String marker() {
      return "/" + schema + "/configmaps/default/marker";
    }

    String record() {
      return "left-data-" + uid;
    }
  }

  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);
  private final Sandbox sandbox;
  private final Http api;
  private Daemon collector;
  private Marked neighbour;

  DeletionFixture(Sandbox sandbox) {
    this.sandbox = sandbox;
    api = sandbox.server.http();
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    installClusters();
    collector = GarbageCollector.start(sandbox.server);
    sandbox.startServing(FLAGS);
    // The "other" cluster of a remote tenant is this one, reached through a kubeconfig.
    sandbox.secrets.create(
        Manifests.secret(
            "access", RemotePlacement.access(sandbox.server.address(), ApiServer.OPERATOR)));
    neighbour = standalone();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    assertThat(etcd.keys("/" + neighbour.schema() + "/")).containsExactly(neighbour.marker());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    collector.close();
  }

  void installClusters() {
    Crds.install(
        api,
        Manifests.yaml(
            """
            metadata: {name: %s}
            spec:
              group: cluster.x-k8s.io
              scope: Namespaced
              names: {plural: clusters, kind: Cluster}
              versions: [{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: %s}}]
            """
                .formatted(StandInCrds.CLUSTERS, StandInCrds.ANYTHING)));
  }

  Marked standalone() {
    return mark(sandbox.create(Manifests.tenant(TestHost.uniqueName("tenant") + "x")).name());
  }

  TestControlPlane plane() {
    return TestControlPlane.in(sandbox).create("{}");
  }

  TestControlPlane remotePlane() {
    return TestControlPlane.in(sandbox).create(RemotePlacement.spec("access", sandbox.namespace));
  }

  /** No pod runs here, so the test says that one has. */
  TestControlPlane served(TestControlPlane plane) {
    plane.awaitSucceeded(SECRETS);
    sandbox.controlPlanes.patch(plane.name() + "/status", "{status: {initialized: true}}");
    plane.await("{status: {initialization: {controlPlaneInitialized: true}}}");
    return plane;
  }

  Marked mark(TestControlPlane plane) {
    plane.awaitSucceeded(SECRETS);
    return mark(
        plane
            .get()
            .at("/metadata/annotations")
            .path("kamaji.clastix.io/remote-name")
            .asText(plane.name()));
  }

  Marked mark(String name) {
    return mark(sandbox.tenants, sandbox.secrets, name);
  }

  Marked mark(Resources tenants, Resources secrets, String name) {
    tenants.awaitCondition(name, "Ready", "Starting");
    JsonNode tenant = tenants.get(name);
    Marked marked =
        new Marked(
            tenants,
            name,
            tenant.at("/metadata/uid").asText(),
            tenant.at("/status/storage/setup/schema").asText(),
            Manifests.dataOf(secrets.get(name + "-ca")));
    etcd.run("put", marked.marker(), "written");
    return marked;
  }

  static String staleOwner() {
    return "[{op: replace, path: /metadata/ownerReferences/0/uid, value: %s}]"
        .formatted(UUID.randomUUID());
  }

  void delete(Resources kind, String name, String propagation) {
    api.send(
            "DELETE",
            kind.path() + "/" + name + "?propagationPolicy=" + propagation,
            "application/json",
            "")
        .accepted();
  }

  void awaitGone(Marked tenant) {
    eventually(
        () -> {
          Http.Answer answer = api.get(tenant.tenants().path() + "/" + tenant.name());
          assertThat(answer.code()).as(answer.body()).isIn(200, 404);
          assertThat(answer.isSuccess() ? answer.accepted().at("/metadata/uid").asText() : "")
              .as("the UID of %s", tenant.name())
              .isNotEqualTo(tenant.uid());
        });
  }

  void awaitCollected(Marked tenant) {
    eventually(
        () ->
            assertThat(List.of(sandbox.secrets, sandbox.services, sandbox.configMaps))
                .flatMap(kind -> kind.listLabelled("kamaji.clastix.io/name=" + tenant.name()))
                .noneMatch(
                    object ->
                        object
                            .at("/metadata/ownerReferences/0/uid")
                            .asText()
                            .equals(tenant.uid())));
  }

  void assertDestroyed(Marked tenant) {
    awaitGone(tenant);
    assertThat(etcd.keys("/" + tenant.schema() + "/")).as(tenant.name()).isEmpty();
    assertThat(sandbox.secrets.exists(tenant.record())).isFalse();
  }

  void assertRetained(Marked tenant) {
    awaitGone(tenant);
    assertThat(etcd.keys("/" + tenant.schema() + "/")).containsExactly(tenant.marker());
    assertThat(sandbox.configMaps.get(tenant.record()).at("/data/dataStores").asText())
        .contains("Retained");
    SecretData kept = sandbox.secret(tenant.record());
    assertThat(kept.has("tenant.json")).isTrue();
    assertThat(Manifests.dataOf(Json.parse(kept.text("secret." + tenant.name() + "-ca.json"))))
        .isEqualTo(tenant.ca());
  }

  void assertRunning(Marked tenant) {
    sandbox.awaitEarlierPasses();
    assertThat(etcd.keys("/" + tenant.schema() + "/")).containsExactly(tenant.marker());
    sandbox.tenants.awaitHolding(
        tenant.name(), "{metadata: {uid: '%s', deletionTimestamp: null}}".formatted(tenant.uid()));
  }

  void assertOutlives(String secret, SecretData data) {
    JsonNode found = sandbox.secrets.get(secret);
    assertThat(found.path("metadata").has("ownerReferences")).as("%s is owned", secret).isFalse();
    assertThat(Manifests.dataOf(found).encoded().entrySet().containsAll(data.encoded().entrySet()))
        .as("%s has what it was given", secret)
        .isTrue();
  }

  void assertStaysMissing(TestControlPlane plane, Marked tenant) {
    awaitGone(tenant);
    TestControlPlane.awaitEarlierPasses(sandbox);
    assertThat(sandbox.tenants.exists(plane.name())).isFalse();
    assertThat(plane.awaitWaiting(CREATED, "TenantMissing")).contains("start-empty");
  }

  /** The documented way back: each manifest of the record is created. */
  void bringBack(Marked tenant) {
    awaitCollected(tenant);
    SecretData kept = sandbox.secret(tenant.record());
    kept.encoded().keySet().stream()
        .filter(key -> key.startsWith("secret."))
        .forEach(key -> sandbox.secrets.create(Json.parse(kept.text(key))));
    sandbox.create(Json.parse(kept.text("tenant.json")));
  }

  void assertIsBack(Marked tenant) {
    TestTenant back = new TestTenant(sandbox, tenant.name());
    back.awaitSettled();
    assertThat(back.secret("ca")).isEqualTo(tenant.ca());
    assertThat(etcd.asUser(back.schema(), "get", tenant.marker()).text()).contains("written");
  }
}
