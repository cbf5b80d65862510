package io.kamaji.it;

import static io.kamaji.it.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A tenant with one key in the default etcd. The test plays its Deployment's controller. */
record MovingTenant(TestTenant tenant, String schema) {
  static MovingTenant create(Sandbox sandbox, int replicas) {
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                Machine.uniqueName("moving"),
                "{controlPlane: {deployment: {replicas: %d}}}".formatted(replicas)));
    sandbox.tenants.awaitCondition(tenant.name(), "Ready", replicas == 0 ? "Sleeping" : "Starting");
    MovingTenant made = new MovingTenant(tenant, tenant.schema());
    made.write(Etcd.shared(Etcd.CURRENT), "kept").text();
    return made;
  }

  /** With the tenant's own rights. */
  Output write(Etcd etcd, String name) {
    return etcd.asUser(schema, "put", "/" + schema + "/" + name, "data");
  }

  /** Without the operator's own list of the restores that have run. */
  List<String> keysIn(Etcd etcd) {
    return etcd.keys("/" + schema + "/").stream()
        .map(key -> key.substring(schema.length() + 2))
        .filter(key -> !key.equals("kamaji/restores"))
        .toList();
  }

  void annotate(String key, String value) {
    tenant.patch("{metadata: {annotations: {%s: '%s'}}}".formatted(key, value));
  }

  void askFor(String store) {
    tenant.patch("{spec: {dataStore: %s}}".formatted(store));
  }

  void moveTo(String store) {
    askFor(store);
    finishMove(store);
  }

  /** For a tenant that is asleep, and so has no pods to try out. */
  void finishMove(String store) {
    letPodsStop();
    awaitStorage("{dataStoreName: %s, migration: {phase: Completed}}".formatted(store));
  }

  void letPodsStop() {
    JsonNode stopped =
        tenant.sandbox().deployments.awaitHolding(tenant.name(), "{spec: {replicas: 0}}");
    tenant
        .sandbox()
        .deployments
        .patch(
            tenant.name() + "/status",
            "{status: {observedGeneration: %s}}".formatted(stopped.at("/metadata/generation")));
  }

  void awaitPhase(String phase) {
    awaitStorage("{migration: {phase: %s}}".formatted(phase));
  }

  void awaitStorage(String yaml) {
    tenant.sandbox().tenants.awaitHolding(tenant.name(), "{status: {storage: %s}}".formatted(yaml));
  }

  void awaitPodsOn(Etcd etcd) {
    eventually(
        () -> {
          JsonNode spec = tenant.sandbox().deployments.get(tenant.name()).path("spec");
          assertThat(spec.path("replicas").asInt()).isOne();
          assertThat(spec.toString()).contains("--etcd-servers=" + etcd.address.url());
        });
  }

  /** Waits until the tenant is back on the default store and can write there. */
  String awaitFailure() {
    String message = tenant.awaitWaiting("MigrationFailed");
    awaitStorage("{dataStoreName: default}");
    eventually(() -> write(Etcd.shared(Etcd.CURRENT), "afterwards").text());
    return message;
  }
}
