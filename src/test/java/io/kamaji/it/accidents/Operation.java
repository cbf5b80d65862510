package io.kamaji.it.accidents;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a user does to a sleeping tenant, and how to tell that the operator is done with it. */
public enum Operation {
  CREATE(tenant -> {}, tenant -> true),
  UPGRADE(
      tenant -> tenant.patch("{spec: {kubernetes: {version: v1.34.3}}}"),
      tenant -> says(tenant, "/kubernetesResources/version/version", "v1.34.3")),
  ROTATE_LEAVES(
      tenant ->
          Stream.of("admin-kubeconfig", "datastore-certificate", "api-server-certificate")
              .forEach(tenant::rotate),
      Operation::hasRotated),
  ROTATE_CA(tenant -> tenant.rotate("ca"), Operation::hasRotated),
  MIGRATE(
      tenant -> tenant.patch("{spec: {dataStore: %s}}".formatted(CrashFixture.TARGET)),
      tenant -> says(tenant, "/storage/migration/phase", "Completed")),
  DELETE(tenant -> tenant.sandbox().tenants.delete(tenant.name()), tenant -> false);

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold nothing.
  private final Consumer<TestTenant> start;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Predicate<TestTenant> done;

  Operation(Consumer<TestTenant> start, Predicate<TestTenant> done) {
    this.start = start;
    this.done = done;
  }

  void start(TestTenant tenant) {
    start.accept(tenant);
  }

  /** Also plays the Deployment's controller. */
  public boolean isDone(TestTenant tenant) {
    if (this == DELETE) {
      return !tenant.sandbox().tenants.exists(tenant.name());
    }
    if (!tenant.sandbox().deployments.exists(tenant.name())) {
      return false;
    }
    tenant.finishRollout();
    return done.test(tenant)
        && tenant.hasSeenRollout()
        && Manifests.condition(tenant.get(), "Ready").path("reason").asText().equals("Sleeping");
  }

  public static boolean awaitsRotation(JsonNode secret) {
    return "".equals(secret.at("/metadata/annotations").path(Annotations.ROTATE).textValue());
  }

  private static boolean says(TestTenant tenant, String field, String value) {
    return tenant.get().at("/status" + field).asText().equals(value);
  }

  private static boolean hasRotated(TestTenant tenant) {
    if (tenant.secrets().stream().anyMatch(Operation::awaitsRotation)) {
      return false;
    }
    String deployment = tenant.sandbox().deployments.get(tenant.name()).toString();
    return Stream.of("ca", "datastore-certificate", "api-server-certificate")
        .allMatch(suffix -> deployment.contains(tenant.secret(suffix).checksum()));
  }
}
