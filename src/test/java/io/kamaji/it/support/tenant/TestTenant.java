package io.kamaji.it.support.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Labels;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.stream.Stream;

/** A TenantControlPlane in a sandbox. */
public record TestTenant(Sandbox sandbox, String name) {
  public static final String PAUSE = "{metadata: {annotations: {kamaji.clastix.io/paused: ''}}}";
  public static final String RESUME = "{metadata: {annotations: {kamaji.clastix.io/paused: null}}}";

  public ObjectNode get() {
    return sandbox.tenants.get(name);
  }

  public void patch(String yaml) {
    sandbox.tenants.patch(name, yaml);
  }

  public String schema() {
    return get().at("/status/storage/setup/schema").asText();
  }

  public String uid() {
    return get().at("/metadata/uid").asText();
  }

  public void rotate(String suffix) {
    sandbox.secrets.patch(
        name + "-" + suffix, "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}");
  }

  /** Plays the Deployment's controller, with every pod that is asked for up to date and ready. */
  public void finishRollout() {
    JsonNode deployment = sandbox.deployments.get(name);
    sandbox.deployments.patch(
        name + "/status",
        "{status: {observedGeneration: %s, replicas: %2$s, updatedReplicas: %2$s, readyReplicas: %2$s}}"
            .formatted(deployment.at("/metadata/generation"), deployment.at("/spec/replicas")));
  }

  /** Whether status is about the present spec and the present Deployment, which has rolled out. */
  public boolean hasSeenRollout() {
    JsonNode tenant = get();
    return tenant.at("/status/observedGeneration").equals(tenant.at("/metadata/generation"))
        && tenant
            .at("/status/kubernetesResources/deployment/observedGeneration")
            .equals(sandbox.deployments.get(name).at("/metadata/generation"));
  }

  public SecretData secret(String suffix) {
    return sandbox.secret(name + "-" + suffix);
  }

  public List<JsonNode> secrets() {
    return sandbox.secrets.list().stream()
        .filter(secret -> Manifests.nameOf(secret).startsWith(name + "-"))
        .toList();
  }

  /** Plays the garbage collector, for a tenant that has gone. */
  public void collectGarbage() {
    Stream.of(sandbox.secrets, sandbox.configMaps, sandbox.services, sandbox.networkPolicies)
        .forEach(kind -> kind.deleteLabelled(Labels.NAME + "=" + name));
  }

  /** Everything is applied, and only the pods are missing. */
  public void awaitSettled() {
    sandbox.tenants.awaitCondition(name, "Ready", "Starting");
  }

  /** Waits until the object and an Event both give this reason, and returns the message. */
  public String awaitWaiting(String reason) {
    JsonNode ready = sandbox.tenants.awaitCondition(name, "Ready", reason);
    assertThat(ready.path("status").asText()).isEqualTo("False");
    eventually(
        () ->
            assertThat(events())
                .extracting(event -> event.path("reason").asText())
                .contains(reason));
    return ready.path("message").asText();
  }

  public List<JsonNode> events() {
    return sandbox.eventsOf(get());
  }
}
