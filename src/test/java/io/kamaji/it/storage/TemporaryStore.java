package io.kamaji.it.storage;

import static io.kamaji.it.support.Resources.DATASTORES;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The name of a DataStore that one test makes. It is erased afterwards, with all tenants. */
final class TemporaryStore implements AfterEachCallback {
  final String name = TestHost.uniqueName("store");
  private final Sandbox sandbox;

  TemporaryStore(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /** Returns once the operator has reached the server. */
  void add(JsonNode spec) {
    sandbox.addDataStore(name, spec);
  }

  /** The manifest of a tenant on this store, with these further fields in its spec. */
  JsonNode tenant(String... fields) {
    return Manifests.tenant(
        TestHost.uniqueName("tenant"),
        "{dataStore: %s, %s}".formatted(name, String.join(", ", fields)));
  }

  TestTenant settledTenant(String... fields) {
    TestTenant tenant = sandbox.create(tenant(fields));
    tenant.awaitSettled();
    return tenant;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    sandbox.tenants.eraseAll();
    DATASTORES.erase(name);
  }
}
