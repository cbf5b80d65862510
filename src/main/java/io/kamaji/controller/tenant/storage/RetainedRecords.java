package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.Applier;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.RetainedData;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps, in the operator's namespace, what must outlive a tenant whose data is retained: a copy of
 * its keys, and a report of where the data is.
 */
@Singleton
public final class RetainedRecords {
  private final OperatorSecrets ownSecrets;
  private final SecretKeeper secrets;
  private final Applier applier;
  private final ResourceWriter writer;
  private final Caches caches;
  private final String namespace;

  RetainedRecords(
      OperatorSecrets ownSecrets,
      SecretKeeper secrets,
      Applier applier,
      ResourceWriter writer,
      Caches caches,
      Settings settings) {
    this.ownSecrets = ownSecrets;
    this.secrets = secrets;
    this.applier = applier;
    this.writer = writer;
    this.caches = caches;
    this.namespace = settings.namespace();
  }

  /**
   * Copies the keys while the tenant lives, because the deletion of its namespace may remove the
   * Secrets first. A restored copy retains its data whatever its policy says, for as long as its
   * original may be asleep.
   *
   * @param claim empty while the store is unreachable, in which case an existing copy stays
   */
  public void keepKeysIfRetained(TenantControlPlane tenant, Optional<StoredClaim> claim) {
    if (tenant.retainsData() || claim.filter(held -> !held.silentUids().isEmpty()).isPresent()) {
      keepKeys(tenant);
    } else if (claim.isPresent()) {
      dropKeys(tenant);
    }
  }

  public void keepKeys(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    List<Secret> keys =
        RetainedData.KEYS.stream()
            .filter(key -> key != TenantSecret.ENCRYPTION || EncryptionSecret.isRecorded(tenant))
            .flatMap(
                key ->
                    secrets.find(metadata.getNamespace(), key.nameFor(metadata.getName())).stream())
            // An unrelated Secret of the same name must not replace the only copy of a key.
            .filter(
                secret ->
                    metadata.getName().equals(secret.getMetadata().getLabels().get(Labels.NAME)))
            .toList();
    RetainedData retained = new RetainedData(tenant);
    ownSecrets.ensure(retained.name(), RetainedData.COMPONENT, retained.manifests(keys));
  }

  public void dropKeys(TenantControlPlane tenant) {
    ownSecrets.remove(new RetainedData(tenant).name());
  }

  public void report(TenantControlPlane tenant, StoreNames names, List<RetainedData.Place> places) {
    RetainedData retained = new RetainedData(tenant);
    applier.apply(retained.report(namespace, names, places), caches.configMaps, List.of());
    boolean abandoned =
        places.stream().anyMatch(place -> place.fate() == RetainedData.Fate.Abandoned);
    writer.event(
        tenant,
        abandoned,
        abandoned ? "DataAbandoned" : "DataLeft",
        "Schema \"%s\" stays in DataStore %s. ConfigMap %s/%s records it."
            .formatted(
                names.schema(),
                places.stream()
                    .map(RetainedData.Place::dataStore)
                    .collect(Collectors.joining(", ")),
                namespace,
                retained.name()));
  }
}
