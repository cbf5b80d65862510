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
import io.kamaji.controller.tenant.TenantPass;
import io.kamaji.controller.tenant.pass.Undecided;
import io.kamaji.controller.tenant.storage.RetainedRecords;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.model.condition.Blocked;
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
 * The order of steps for a tenant that is being deleted. Its other objects go by garbage
 * collection.
 */
@Singleton
public final class TenantRemoval {
  /** Longer than a pod's grace period; a pod on a dead node never goes. */
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private static final List<TenantSecret> USERS_MAY_BRING =
      List.of(
          TenantSecret.CA,
          TenantSecret.FRONT_PROXY_CA,
          TenantSecret.SERVICE_ACCOUNT,
          TenantSecret.ENCRYPTION);

  private final KubernetesClient client;
  private final Caches caches;
  private final SecretKeeper secrets;
  private final ResourceWriter writer;
  private final TenantPass pass;
  private final DataRemoval data;
  private final RetainedRecords records;
  private final RunningImports imports;
  private final DeletionCauses deletions;
  private final DeletionEvidence evidence;
  private final Clock clock;

  TenantRemoval(
      KubernetesClient client,
      Caches caches,
      SecretKeeper secrets,
      ResourceWriter writer,
      TenantPass pass,
      DataRemoval data,
      RetainedRecords records,
      RunningImports imports,
      DeletionCauses deletions,
      DeletionEvidence evidence,
      Clock clock) {
    this.deletions = deletions;
    this.evidence = evidence;
    this.imports = imports;
    this.client = client;
    this.caches = caches;
    this.secrets = secrets;
    this.writer = writer;
    this.pass = pass;
    this.data = data;
    this.records = records;
    this.clock = clock;
  }

  public void run(TenantControlPlane tenant) {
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
        // That write starts the next pass, which has the tenant as it is now.
        throw new Undecided();
      }
      USERS_MAY_BRING.forEach(
          secret -> secrets.disownIfUsers(tenant, secret.nameFor(tenant.getMetadata().getName())));
      if (deletion != DeletionCause.Orphaned) {
        stopPods(tenant);
      }
      if (pass.isMigrating(ResourceID.fromResource(tenant))) {
        throw new Blocked(
            "Deleting", "Waiting for the migration to stop before the data is removed.");
      }
      if (imports.isRunning(tenant)) {
        throw new Blocked(
            "Deleting", "Waiting for the restore to stop before the data is removed.");
      }
      data.run(new TenantStorageState(tenant), deletion, valuesOf(config), valuesOf(token));
    }
    config.ifPresent(secret -> secrets.removeFinalizer(secret, Finalizers.DATASTORE_SECRET));
    writer.release(tenant, Finalizers.TENANT, Finalizers.TENANT_SOOT);
  }

  // Losing its role fences a dying pod only until another tenant takes the same user name.
  private void stopPods(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    caches
        .deployments
        .find(metadata.getNamespace(), metadata.getName())
        .filter(
            deployment ->
                deployment.hasOwnerReferenceFor(tenant) && !deployment.isMarkedForDeletion())
        .ifPresent(deployment -> client.resource(deployment).delete());
    boolean patient =
        clock.instant().isBefore(Instant.parse(metadata.getDeletionTimestamp()).plus(PATIENCE));
    if (patient && !caches.podsOf(tenant).isEmpty()) {
      throw new Blocked("Deleting", "Waiting for the pods to stop before the data is removed.");
    }
  }

  private Optional<Secret> find(TenantControlPlane tenant, TenantSecret secret) {
    return secrets.readLive(
        tenant.getMetadata().getNamespace(), secret.nameFor(tenant.getMetadata().getName()));
  }

  private static SecretData valuesOf(Optional<Secret> secret) {
    return secret.map(SecretData::of).orElse(SecretData.EMPTY);
  }
}
