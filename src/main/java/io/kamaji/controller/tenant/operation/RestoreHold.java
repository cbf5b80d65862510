package io.kamaji.controller.tenant.operation;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.controller.shared.tenant.RunningImports;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Keeps a tenant without pods, and without new keys, for as long as a restore holds it. */
@Singleton
public final class RestoreHold {
  private final KubernetesClient client;
  private final Caches caches;
  private final MigrationPods pods;
  private final ResourceWriter writer;
  private final RunningImports imports;

  RestoreHold(
      KubernetesClient client,
      Caches caches,
      MigrationPods pods,
      ResourceWriter writer,
      RunningImports imports) {
    this.client = client;
    this.caches = caches;
    this.pods = pods;
    this.writer = writer;
    this.imports = imports;
  }

  /**
   * Gives why the pass must end here, if it must.
   *
   * @param provisioned whether this pass has found the schema and the user in the store
   */
  public Optional<Verdict> follow(
      Progress progress, Tenant tenant, TenantMode mode, boolean provisioned) {
    Optional<String> hold = tenant.storageState().restore();
    if (hold.isEmpty()) {
      if (imports.isRunning(tenant.resource())) {
        return Optional.of(
            Verdict.no(RestorePlan.REASON, "Waiting for a restore to stop writing."));
      }
      return Optional.empty();
    }
    caches
        .deploymentOf(tenant.resource())
        .filter(found -> found.getSpec().getReplicas() > 0)
        .ifPresent(
            found ->
                caches.deployments.remember(
                    client
                        .resource(found)
                        .patch(ResourceWriter.MERGE, "{\"spec\":{\"replicas\":0}}")));
    if (pods.haveStopped(tenant) && provisioned && mode.allows(Operation.RESTORE)) {
      progress.wrote(
          writer.annotate(progress.resource(), Annotations.STOPPED_FOR, hold, caches.tenants));
    }
    return Optional.of(
        Verdict.no(
            RestorePlan.REASON,
            "The pods are stopped for TenantRestore %s. If that is gone, create another; or remove annotation %s to start on whatever data there is."
                .formatted(hold.get().replaceFirst("/.*", ""), Annotations.RESTORING)));
  }

  /** Tells a restore that the Deployment follows the spec again, with the restored keys. */
  public void resumed(Progress progress) {
    progress.wrote(
        writer.annotate(
            progress.resource(), Annotations.STOPPED_FOR, Optional.empty(), caches.tenants));
  }
}
