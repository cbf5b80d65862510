package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Finds what a backup or a restore names, or throws {@link Blocked} or {@link Refused}. */
@Singleton
public record BackupLookups(KubernetesClient client, Caches caches, StoreConnections connections) {
  public ArchiveKey key(String namespace, KeySecret reference) {
    return ArchiveKey.of(
            entry(secret(client, namespace, reference.name()), reference.name(), reference.key()))
        .orElseThrow(
            () ->
                waiting(
                    "Entry \"%s\" of Secret %s must be one line of at least 32 characters, as from: openssl rand -base64 32"
                        .formatted(reference.key(), reference.name())));
  }

  public StoreConnection store(String name) {
    DataStore store =
        caches
            .dataStore(name)
            .orElseThrow(
                () -> waiting("Waiting for DataStore " + name + ", which does not exist."));
    try {
      return connections.connect(store);
    } catch (InvalidDataStoreException e) {
      throw waiting("DataStore " + name + " must be corrected: " + e.getMessage());
    }
  }

  public TenantData data(DataLocation location) {
    return store(location.dataStore()).driver().data(location.names());
  }

  static Blocked missingTenant(String name) {
    return waiting("Waiting for TenantControlPlane " + name + ", which does not exist.");
  }

  public static Blocked waiting(String message) {
    return new Blocked("Waiting", message);
  }

  static SecretData secret(KubernetesClient client, String namespace, String name) {
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get())
        .map(SecretData::of)
        .orElseThrow(() -> waiting("Waiting for Secret " + namespace + "/" + name + "."));
  }

  static String entry(SecretData data, String secret, String key) {
    return Text.given(data.text(key))
        .orElseThrow(() -> waiting("Secret " + secret + " has no entry \"" + key + "\"."));
  }
}
