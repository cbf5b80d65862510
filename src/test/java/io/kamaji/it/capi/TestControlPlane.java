package io.kamaji.it.capi;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.FakeTenantStatus;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import java.util.List;

/** A KamajiControlPlane and its Cluster in a sandbox. The test plays Cluster API's manager. */
public record TestControlPlane(Sandbox sandbox, String name, String cluster) {
  static final String CONTROLLER = "kamajicontrolplane";

  public static final String CREATED = "TenantControlPlaneCreated";
  static final String ADDRESS = "TenantControlPlaneAddressReady";
  static final String ENDPOINT = "ControlPlaneEndpointPatched";
  static final String INFRASTRUCTURE = "InfrastructureClusterPatched";
  public static final String SECRETS = "KubeadmResourcesCreated";
  static final String READY = "KamajiControlPlaneIsReady";
  static final String REMOTE = "FoundExternalReferenceClient";
  static final String LEASE = "ProviderLeaseHeld";

  static final String FOR_MOVE =
      "{metadata: {annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ''}}}";

  /** Names for one that does not exist yet. The Cluster's differs from the control plane's. */
  public static TestControlPlane in(Sandbox sandbox) {
    String name = TestHost.uniqueName("plane") + "x";
    return new TestControlPlane(sandbox, name, "of-" + name);
  }

  /** Once a new one has had its passes, so has each that changed before it. */
  public static void awaitEarlierPasses(Sandbox sandbox) {
    // The second shows that the passes which ran beside the first have ended.
    for (int round = 0; round < 2; round++) {
      TestControlPlane marker = in(sandbox).createAlone("{}");
      marker.awaitWaiting(CREATED, "WaitingForCluster");
      sandbox.controlPlanes.erase(marker.name());
    }
  }

  TestControlPlane withOneName() {
    return new TestControlPlane(sandbox, name, name);
  }

  public TestControlPlane create(String spec) {
    return create(spec, "{}");
  }

  public TestControlPlane create(String spec, String clusterSpec) {
    return create(manifest(spec), clusterSpec);
  }

  public TestControlPlane create(JsonNode manifest, String clusterSpec) {
    sandbox.controlPlanes.create(manifest);
    addCluster("v1beta2", clusterSpec);
    return this;
  }

  TestControlPlane createAlone(String spec) {
    sandbox.controlPlanes.create(manifest(spec));
    return this;
  }

  ObjectNode manifest(String spec) {
    return Manifests.controlPlane("v1alpha2", name, spec);
  }

  /** Makes the Cluster, and gives the control plane its owner and label. */
  void addCluster(String version, String spec) {
    JsonNode owner =
        sandbox
            .in("/apis/cluster.x-k8s.io/" + version, "clusters")
            .create(
                Manifests.yaml(
                    "{apiVersion: cluster.x-k8s.io/%s, kind: Cluster, metadata: {name: %s}, spec: %s}"
                        .formatted(version, cluster, spec)));
    JsonNode owned = Manifests.ownedBy(owner, false);
    // As Cluster API's does. Otherwise a foreground deletion may finish before it reaches the
    // plane.
    owned.withObject("/metadata/ownerReferences/0").put("blockOwnerDeletion", true);
    sandbox.controlPlanes.patch(
        name,
        Manifests.merged(
            owned, "{metadata: {labels: {cluster.x-k8s.io/cluster-name: " + cluster + "}}}"));
  }

  public ObjectNode get() {
    return sandbox.controlPlanes.get(name);
  }

  public void patch(String yaml) {
    sandbox.controlPlanes.patch(name, yaml);
  }

  public void patchCluster(String spec) {
    sandbox.clusters.patch(cluster, "{spec: " + spec + "}");
  }

  public ObjectNode await(String yaml) {
    return sandbox.controlPlanes.awaitHolding(name, yaml);
  }

  void awaitEndpoint(String host, int port) {
    await("{spec: {controlPlaneEndpoint: {host: '%s', port: %d}}}".formatted(host, port));
  }

  ObjectNode awaitTenant(String yaml) {
    return sandbox.tenants.awaitHolding(name, yaml);
  }

  /** Its tenant, once that exists. */
  public TestTenant tenant() {
    awaitTenant("{}");
    return new TestTenant(sandbox, name);
  }

  FakeTenantStatus tenantStatus() {
    return new FakeTenantStatus(tenant());
  }

  /** Waits until CLUSTER-kubeconfig is this key of the tenant's admin kubeconfigs. */
  void awaitKubeconfig(TestTenant source, String key) {
    eventually(
        () ->
            assertThat(secret("kubeconfig"))
                .isEqualTo(
                    SecretData.EMPTY.with("value", source.secret("admin-kubeconfig").text(key))));
  }

  /** Waits until CLUSTER-ca holds the tenant's CA under the keys that Cluster API reads. */
  void awaitAuthority(TestTenant source) {
    eventually(
        () -> {
          SecretData ca = source.secret("ca");
          assertThat(secret("ca").text("tls.crt")).isNotEmpty().isEqualTo(ca.text("ca.crt"));
          assertThat(secret("ca").text("tls.key")).isNotEmpty().isEqualTo(ca.text("ca.key"));
        });
  }

  SecretData secret(String suffix) {
    return sandbox.secret(cluster + "-" + suffix);
  }

  public void awaitSucceeded(String type) {
    awaitCondition(type, "True", "Succeeded");
  }

  /** Waits for this condition under the present spec, and returns its message. */
  public String awaitCondition(String type, String status, String reason) {
    JsonNode condition = sandbox.controlPlanes.awaitCondition(name, type, reason);
    assertThat(condition.path("status").asText()).as("%s", condition).isEqualTo(status);
    return condition.path("message").asText();
  }

  /**
   * Waits for a false condition with this reason and for its Event, and returns the message. Steps
   * that wait for one thing share the first one's Event.
   */
  public String awaitWaiting(String type, String reason) {
    String message = awaitCondition(type, "False", reason);
    eventually(
        () ->
            assertThat(sandbox.eventsOf(get()))
                .anyMatch(
                    event ->
                        event.path("reason").asText().equals(reason)
                            || event.path("message").asText().equals(message)));
    return message;
  }

  /** Waits until the condition has this status, for whatever reason. */
  public void awaitStatus(String type, String status) {
    eventually(
        () -> {
          JsonNode condition = Manifests.condition(get(), type);
          assertThat(condition.path("status").asText())
              .as("%s: %s", type, condition)
              .isEqualTo(status);
        });
  }

  List<String> eventReasons() {
    return sandbox.eventsOf(get()).stream().map(event -> event.path("reason").asText()).toList();
  }

  /** The writes to it, and to whatever is named after it. */
  List<String> writes() {
    return ApiServer.operatorWrites().stream().filter(path -> path.contains(name)).toList();
  }
}
