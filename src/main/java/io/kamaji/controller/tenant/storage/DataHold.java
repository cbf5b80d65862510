package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.step.GuestStep;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.UnusableDataException;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.OneTimeApproval;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Keeps a tenant's pods off data that is missing, is only a copy, or is still its original's. */
@Singleton
public final class DataHold {
  private final KubernetesClient client;
  private final Caches caches;
  private final ResourceWriter writer;
  private final StoreCredentials credentials;
  private final GuestStep guests;

  DataHold(
      KubernetesClient client,
      Caches caches,
      ResourceWriter writer,
      StoreCredentials credentials,
      GuestStep guests) {
    this.client = client;
    this.caches = caches;
    this.writer = writer;
    this.credentials = credentials;
    this.guests = guests;
  }

  /**
   * Stops the pods, and gives what ends the pass.
   *
   * @param dialled whether the pods use the endpoints that the store has now
   */
  Blocked impose(
      Progress progress,
      Tenant tenant,
      String store,
      UnusableDataException cause,
      boolean dialled) {
    // After a mistaken edit of the DataStore, the pods still serve from the right endpoints.
    if (cause.fault() != UnusableDataException.Fault.MISSING || dialled) {
      deploymentOf(tenant).ifPresent(found -> stop(tenant, found));
    }
    return switch (cause.fault()) {
      case MISSING -> {
        annotate(progress, StoreAnnotations.DATA_MISSING, true);
        yield missing(tenant, store);
      }
      case COPY -> {
        // With no record of this store, the next one that the spec names is tried, not moved to.
        annotate(progress, Annotations.MIGRATING_FROM, false);
        progress.findings().unbound();
        yield new Blocked(
            "StaleCopy",
            "DataStore %s holds only a copy of this tenant's data. Set spec.dataStore to %s; or, if that is lost, %s to go on from the copy."
                .formatted(
                    store,
                    cause.liveIn().orElse("the DataStore that the tenant moved to"),
                    OneTimeApproval.SERVE_COPY.howToGive(tenant.resource())));
      }
      case ORIGINAL_MAY_RUN ->
          new Blocked(
              "WaitingForOriginal",
              "This is a restored copy. It starts once no API server has renewed a lease in DataStore %s for %d seconds. If the original still runs, stop it; or %s to take its data regardless."
                  .formatted(
                      store,
                      LeaseRenewals.SILENCE.toSeconds(),
                      OneTimeApproval.TAKE_OVER.howToGive(tenant.resource())));
    };
  }

  /** False while the pods use other endpoints than those that the DataStore has now. */
  boolean podsPointAt(Tenant tenant, StoreAccess access) {
    return !access.capabilities().usesKine()
        ? deploymentOf(tenant).map(found -> dials(found, access.endpoints())).orElse(true)
        : credentials.pointAt(tenant, access);
  }

  /** For when the store cannot be asked: what it last showed stands. */
  void requireNotImposed(Tenant tenant, String store) {
    if (Annotations.isTrue(tenant.resource(), StoreAnnotations.DATA_MISSING)) {
      throw missing(tenant, store);
    }
  }

  /** The data may be served, so every order that was given has had its effect. */
  void lift(Progress progress) {
    annotate(progress, StoreAnnotations.DATA_MISSING, false);
    for (OneTimeApproval order : OneTimeApproval.pendingOn(progress.resource())) {
      annotate(progress, order.usedAnnotation(), true);
    }
  }

  /** Comes before a new tenant's first status, after which its orders count. */
  public void spendOrderFromCreation(Progress progress) {
    if (OneTimeApproval.isCreatedWithStartEmpty(progress.resource())) {
      annotate(progress, OneTimeApproval.START_EMPTY.usedAnnotation(), true);
    }
  }

  /** An order that was taken off the tenant can be given again. */
  void forgetWithdrawnOrders(Progress progress) {
    for (OneTimeApproval order : OneTimeApproval.values()) {
      if (!order.isGivenOn(progress.resource())) {
        annotate(progress, order.usedAnnotation(), false);
      }
    }
  }

  private static Blocked missing(Tenant tenant, String store) {
    return new Blocked(
        "DataMissing",
        "DataStore %s has lost this tenant's data%s, or is the wrong one. Restore the store, or create a TenantRestore with spec.overwrite; or %s to go on without it."
            .formatted(
                store,
                tenant
                    .storageState()
                    .recordedNames()
                    .map(names -> " in schema \"" + names.schema() + "\"")
                    .orElse(""),
                OneTimeApproval.START_EMPTY.howToGive(tenant.resource())));
  }

  /** One that a backup tool has restored has no owner yet. */
  private Optional<Deployment> deploymentOf(Tenant tenant) {
    return caches
        .deployments
        .find(tenant.namespace(), tenant.name())
        .filter(found -> tenant.name().equals(found.getMetadata().getLabels().get(Labels.NAME)));
  }

  private static boolean dials(Deployment deployment, List<HostPort> endpoints) {
    return deployment.getSpec().getTemplate().getSpec().getContainers().stream()
        .flatMap(container -> container.getArgs().stream())
        .filter(arg -> arg.startsWith("--etcd-servers="))
        .map(arg -> List.of(arg.split("[=,]")))
        // Every one, since a member that was added may be a second, empty etcd.
        .anyMatch(dialled -> endpoints.stream().map(HostPort::url).allMatch(dialled::contains));
  }

  private void stop(Tenant tenant, Deployment deployment) {
    guests.forget(ResourceID.fromResource(tenant.resource()));
    if (deployment.getSpec().getReplicas() > 0) {
      caches.deployments.remember(
          client.resource(deployment).patch(ResourceWriter.MERGE, "{\"spec\":{\"replicas\":0}}"));
    }
  }

  private void annotate(Progress progress, String key, boolean set) {
    progress.wrote(
        writer.annotate(
            progress.resource(),
            key,
            set ? Optional.of("true") : Optional.empty(),
            caches.tenants));
  }
}
