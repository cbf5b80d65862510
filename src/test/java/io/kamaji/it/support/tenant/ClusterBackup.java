package io.kamaji.it.support.tenant;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import java.util.List;

/** What a backup of the management cluster holds of a tenant. */
public record ClusterBackup(JsonNode tenant, List<JsonNode> secrets) {
  public static ClusterBackup of(TestTenant tenant) {
    return new ClusterBackup(
        Manifests.backupOf(tenant.get()),
        tenant.secrets().stream().<JsonNode>map(Manifests::backupOf).toList());
  }

  /** Takes away every object of a tenant, as the loss of its cluster would, but not its data. */
  public static void lose(TestTenant tenant) {
    Sandbox sandbox = tenant.sandbox();
    tenant.patch(TestTenant.PAUSE);
    sandbox.awaitEarlierPasses();
    sandbox.tenants.erase(tenant.name());
    clearAfter(tenant);
  }

  /** Plays the garbage collector. */
  public static void clearAfter(TestTenant gone) {
    gone.secrets().forEach(secret -> gone.sandbox().secrets.erase(Manifests.nameOf(secret)));
    gone.sandbox().deployments.erase(gone.name());
    gone.collectGarbage();
  }

  /** Into a namespace of the same name, which may be in another cluster. */
  public TestTenant restoreInto(Sandbox sandbox) {
    secrets.forEach(sandbox.secrets::create);
    return sandbox.create(tenant);
  }
}
