package io.kamaji.it.fleet;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A Ready tenant with a real API server, for the time of a class. Register it after the sandbox.
 */
final class ServedTenant implements BeforeAllCallback, AfterAllCallback {
  static final String NAME = "served";

  final TestTenant tenant;
  private TenantApiServer api;

  ServedTenant(Sandbox sandbox) {
    tenant = new TestTenant(sandbox, NAME);
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    tenant
        .sandbox()
        .create(Manifests.tenant(NAME, "{" + TenantApiServer.networkProfile() + "}"))
        .awaitSettled();
    api = new TenantApiServer(tenant, Etcd.shared(Etcd.CURRENT));
    finishRollouts();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    api.close();
  }

  /** Plays the Deployment's controller until the tenant is Ready. */
  void finishRollouts() {
    eventually(
        () -> {
          tenant.finishRollout();
          assertThat(tenant.hasSeenRollout()).isTrue();
          assertThat(Manifests.condition(tenant.get(), "Ready").path("reason").asText())
              .isEqualTo("Ready");
        });
  }

  Resources inside(String path) {
    return new Resources(api.http, path);
  }
}
