package io.kamaji.controller.tenant;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.api.Settings;
import io.kamaji.api.StoreNames;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.controller.OwnSecrets;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.kube.Applier;
import io.kamaji.kube.Caches;
import io.kamaji.kube.ResourceWriter;
import io.kamaji.kube.SecretKeeper;
import io.kamaji.model.LeftData;
import io.kamaji.model.host.EncryptionSecret;
import io.kamaji.model.host.TenantSecret;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Keeps, in the operator's namespace, what must outlive a tenant and its namespace. */
@Singleton
final class LeftRecords {
  private final OwnSecrets ownSecrets;
  private final SecretKeeper secrets;
  private final Applier applier;
  private final ResourceWriter writer;
  private final Caches caches;
  private final String namespace;

  LeftRecords(
      OwnSecrets ownSecrets,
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
   * Done while the tenant lives, since a namespace may lose its Secrets first. A restored copy
   * retains whatever its policy, for as long as its original may be asleep.
   *
   * @param claim empty while the store is away, when keys that were kept stay
   */
  void keepKeysIfRetained(TenantControlPlane tenant, Optional<StoredClaim> claim) {
    if (tenant.retainsData() || claim.filter(held -> !held.silentUids().isEmpty()).isPresent()) {
      keepKeys(tenant);
    } else if (claim.isPresent()) {
      dropKeys(tenant);
    }
  }

  void keepKeys(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    List<Secret> keys =
        LeftData.KEYS.stream()
            .filter(key -> key != TenantSecret.ENCRYPTION || EncryptionSecret.isRecorded(tenant))
            .flatMap(
                key ->
                    secrets.find(metadata.getNamespace(), key.nameFor(metadata.getName())).stream())
            // Another's Secret of that name would replace the only copy of this tenant's.
            .filter(
                secret ->
                    metadata.getName().equals(secret.getMetadata().getLabels().get(Labels.NAME)))
            .toList();
    LeftData left = new LeftData(tenant);
    ownSecrets.ensure(left.name(), LeftData.COMPONENT, left.manifests(keys));
  }

  void dropKeys(TenantControlPlane tenant) {
    ownSecrets.remove(new LeftData(tenant).name());
  }

  void report(TenantControlPlane tenant, StoreNames names, List<LeftData.Place> places) {
    LeftData left = new LeftData(tenant);
    applier.apply(left.report(namespace, names, places), caches.configMaps, List.of());
    boolean abandoned = places.stream().anyMatch(place -> place.fate() == LeftData.Fate.Abandoned);
    writer.event(
        tenant,
        abandoned,
        abandoned ? "DataAbandoned" : "DataLeft",
        "Schema \"%s\" stays in DataStore %s. ConfigMap %s/%s records it."
            .formatted(
                names.schema(),
                places.stream().map(LeftData.Place::dataStore).collect(Collectors.joining(", ")),
                namespace,
                left.name()));
  }
}
