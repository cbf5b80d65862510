package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A namespace for one test class that enforces Pod Security {@code restricted}. */
public final class TenantNamespace implements BeforeAllCallback, AfterAllCallback {
  private final String name = "e2e-" + UUID.randomUUID().toString().substring(0, 8);
  private boolean tenantsFirst;

  /** Saves half a minute: a namespace that is deleted with pods in it waits out their grace. */
  public TenantNamespace deletingTenantsFirst() {
    tenantsFirst = true;
    return this;
  }

  public String name() {
    return name;
  }

  public Kubectl kubectl() {
    return MANAGEMENT.in(name);
  }

  /** Describes a tenant with one replica and a ClusterIP Service, without creating it. */
  public Tenant tenant(String tenantName) {
    return new Tenant(kubectl(), tenantName);
  }

  /** Names an object as {@code kind/name}, whether or not it exists yet. */
  public ApiObject object(String kindAndName) {
    return new ApiObject(kubectl(), kindAndName);
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    MANAGEMENT.run("create", "namespace", name);
    MANAGEMENT.run("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted");
  }

  /** Deleting the namespace whole also shows that tenants go when their Secrets go with them. */
  @Override
  public void afterAll(ExtensionContext context) {
    if (tenantsFirst) {
      kubectl().run("delete", "tcp", "--all", "--timeout=3m");
    }
    MANAGEMENT.run("delete", "namespace", name, "--wait=false");
    eventually("the tenants of " + name + " are gone")
        .untilAsserted(() -> assertThat(kubectl().names("tcp,secrets,pods")).isEmpty());
  }
}
