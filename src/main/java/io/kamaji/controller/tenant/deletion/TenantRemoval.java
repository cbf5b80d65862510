package io.kamaji.controller.tenant.deletion;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Finalizers;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.tenant.DeletionCauses;
import io.kamaji.controller.shared.tenant.RunningImports;
import io.kamaji.controller.tenant.operation.MigrationStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.storage.RetainedRecords;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.deletion.DeletionCause;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The steps for a tenant that is being deleted: stop whatever writes to its data, remove or retain
 * the data, and release the finalizers. Garbage collection removes its other objects.
 */
@Singleton
public record TenantRemoval(
    KubernetesClient client,
    Caches caches,
    SecretKeeper secrets,
    ResourceWriter writer,
    MigrationStep migration,
    DataRemoval data,
    RetainedRecords records,
    RunningImports imports,
    DeletionCauses deletions,
    DeletionEvidence evidence,
    Clock clock) {
  /**
   * How long to wait for the pods: longer than their grace period, but bounded, because a pod on a
   * dead node never goes away.
   */
  private static final Duration POD_STOP_TIMEOUT = Duration.ofSeconds(45);

  private static final List<TenantSecret> USER_PROVIDED_SECRETS =
      List.of(
          TenantSecret.CA,
          TenantSecret.FRONT_PROXY_CA,
          TenantSecret.SERVICE_ACCOUNT,
          TenantSecret.ENCRYPTION);

  public Result<?> run(CurrentTenant current) {
    TenantControlPlane tenant = current.resource();
    Optional<Secret> config = find(tenant, TenantSecret.DATASTORE_CONFIG);
    if (ClusterApi.isDeletedForMove(tenant)) {
      // The data and the keys are now those of the tenant's copy in another cluster.
      records.dropKeys(tenant);
    } else if (tenant.hasFinalizer(Finalizers.TENANT)) {
      Optional<Secret> token = find(tenant, TenantSecret.DATASTORE_CLAIM);
      DeletionCause deletion =
          deletions.of(tenant, Stream.concat(config.stream(), token.stream()).toList());
      if (deletion.retains()) {
        records.keepKeys(tenant);
      }
      if (evidence.record(tenant, deletion)) {
        // That write starts another pass, which sees the annotation.
        return Result.undecided(current);
      }
      USER_PROVIDED_SECRETS.forEach(
          secret -> secrets.disownIfUsers(tenant, secret.nameFor(tenant.getMetadata().getName())));
      Optional<String> writing = stopWriters(tenant, deletion);
      if (writing.isPresent()) {
        String message = "Waiting for " + writing.get() + " to stop before the data is removed.";
        return Result.waitFor(current, Verdict.no("Deleting", message));
      }
      Optional<Verdict> waiting =
          data.run(new TenantStorageState(tenant), deletion, valuesOf(config), valuesOf(token));
      if (waiting.isPresent()) {
        return Result.waitFor(current, waiting.get());
      }
    }
    config.ifPresent(secret -> secrets.removeFinalizer(secret, Finalizers.DATASTORE_SECRET));
    writer.release(tenant, Finalizers.TENANT, Finalizers.TENANT_SOOT);
    return Result.done(current);
  }

  /** Names what may still write to the tenant's data, if anything does. */
  private Optional<String> stopWriters(TenantControlPlane tenant, DeletionCause deletion) {
    if (deletion != DeletionCause.Orphaned && !stopPods(tenant)) {
      return Optional.of("the pods");
    }
    if (migration.isWorking(ResourceID.fromResource(tenant))) {
      return Optional.of("the migration");
    }
    return imports.isRunning(tenant) ? Optional.of("the restore") : Optional.empty();
  }

  /**
   * Returns whether the wait for the pods is over. Removing their user from the store would lock
   * them out only until another tenant takes the same user name.
   */
  private boolean stopPods(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    caches
        .deploymentOf(tenant)
        .filter(deployment -> !deployment.isMarkedForDeletion())
        .ifPresent(deployment -> client.resource(deployment).delete());
    Instant giveUp = Instant.parse(metadata.getDeletionTimestamp()).plus(POD_STOP_TIMEOUT);
    return !clock.instant().isBefore(giveUp) || caches.podsOf(tenant).isEmpty();
  }

  private Optional<Secret> find(TenantControlPlane tenant, TenantSecret secret) {
    return secrets.readLive(
        tenant.getMetadata().getNamespace(), secret.nameFor(tenant.getMetadata().getName()));
  }

  private static SecretData valuesOf(Optional<Secret> secret) {
    return secret.map(SecretData::of).orElse(SecretData.EMPTY);
  }
}
