package io.kamaji.it.support.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import java.util.List;

/** A tenant with one key in the default etcd. The test plays its Deployment's controller. */
public record MovingTenant(TestTenant tenant, String schema) {
  public String name() {
    return tenant.name();
  }

  public static MovingTenant create(Sandbox sandbox, int replicas) {
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                TestHost.uniqueName("moving"),
                "{controlPlane: {deployment: {replicas: %d}}}".formatted(replicas)));
    sandbox.tenants.awaitCondition(tenant.name(), "Ready", replicas == 0 ? "Sleeping" : "Starting");
    MovingTenant made = new MovingTenant(tenant, tenant.schema());
    made.write(Etcd.shared(Etcd.CURRENT), "kept").text();
    return made;
  }

  /** With the tenant's own rights. */
  public CommandResult write(Etcd etcd, String name) {
    return etcd.asUser(schema, "put", "/" + schema + "/" + name, "data");
  }

  /** Without the operator's own list of the restores that have run. */
  public List<String> keysIn(Etcd etcd) {
    return etcd.keys("/" + schema + "/").stream()
        .map(key -> key.substring(schema.length() + 2))
        .filter(key -> !key.equals("kamaji/restores"))
        .toList();
  }

  public void annotate(String key, String value) {
    tenant.patch("{metadata: {annotations: {%s: '%s'}}}".formatted(key, value));
  }

  public void askFor(String store) {
    tenant.patch("{spec: {dataStore: %s}}".formatted(store));
  }

  public void moveTo(String store) {
    askFor(store);
    finishMove(store);
  }

  /** For a tenant that is asleep, and so has no pods to try out. */
  public void finishMove(String store) {
    letPodsStop();
    awaitStorage("{dataStoreName: %s, migration: {phase: Completed}}".formatted(store));
  }

  public void letPodsStop() {
    JsonNode stopped =
        tenant.sandbox().deployments.awaitHolding(tenant.name(), "{spec: {replicas: 0}}");
    tenant
        .sandbox()
        .deployments
        .patch(
            tenant.name() + "/status",
            "{status: {observedGeneration: %s}}".formatted(stopped.at("/metadata/generation")));
  }

  public void awaitPhase(String phase) {
    awaitStorage("{migration: {phase: %s}}".formatted(phase));
  }

  public void awaitStorage(String yaml) {
    tenant.sandbox().tenants.awaitHolding(tenant.name(), "{status: {storage: %s}}".formatted(yaml));
  }

  public void awaitPodsOn(Etcd etcd) {
    eventually(
        () -> {
          JsonNode spec = tenant.sandbox().deployments.get(tenant.name()).path("spec");
          assertThat(spec.path("replicas").asInt()).isOne();
          assertThat(spec.toString()).contains("--etcd-servers=" + etcd.address.url());
        });
  }

  /** Waits until the tenant is back on the default store and can write there. */
  public String awaitFailure() {
    String message = tenant.awaitWaiting("MigrationFailed");
    awaitStorage("{dataStoreName: default}");
    eventually(() -> write(Etcd.shared(Etcd.CURRENT), "afterwards").text());
    return message;
  }
}
