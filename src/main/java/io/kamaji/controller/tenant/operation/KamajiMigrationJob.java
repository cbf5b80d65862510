package io.kamaji.controller.tenant.operation;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.kamaji.config.Settings;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;

/**
 * The Job with which Kamaji was migrating a tenant at the takeover. Its copy can lack writes, so
 * the Job is deleted and the copy is made again.
 */
@Singleton
record KamajiMigrationJob(KubernetesClient client, Settings settings) {
  boolean exists(Tenant tenant) {
    return tenant.adoption().time().isPresent() && of(tenant).get() != null;
  }

  /** Deletes in the foreground, so that once the Job is gone none of its pods can still write. */
  void delete(Tenant tenant) {
    of(tenant).withPropagationPolicy(DeletionPropagation.FOREGROUND).delete();
  }

  private Resource<Job> of(Tenant tenant) {
    return client
        .resources(Job.class)
        .inNamespace(settings.namespace())
        .withName("migrate-" + tenant.resource().getMetadata().getUid());
  }
}
