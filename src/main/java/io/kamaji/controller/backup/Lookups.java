package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Login;
import io.kamaji.api.SecretData;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.backup.LocationSpec;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.backup.Bucket;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreConnections;
import io.kamaji.kube.Caches;
import io.kamaji.model.Blocked;
import io.kamaji.model.Text;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.host.TenantSecret;
import io.kamaji.pki.InvalidPemException;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Finds what a backup or a restore names, or throws {@link Blocked} or {@link Refused}. */
@Singleton
final class Lookups {
  private static final String ACCESS_KEY = "AWS_ACCESS_KEY_ID";
  private static final String SECRET_KEY = "AWS_SECRET_ACCESS_KEY";

  private final KubernetesClient client;
  private final Caches caches;
  private final StoreConnections connections;

  Lookups(KubernetesClient client, Caches caches, StoreConnections connections) {
    this.client = client;
    this.caches = caches;
    this.connections = connections;
  }

  ArchiveKey key(String namespace, KeySecret reference) {
    return ArchiveKey.of(
            entry(secret(namespace, reference.name()), reference.name(), reference.key()))
        .orElseThrow(
            () ->
                waiting(
                    "Entry \"%s\" of Secret %s must be one line of at least 32 characters, as from: openssl rand -base64 32"
                        .formatted(reference.key(), reference.name())));
  }

  Bucket bucket(String namespace, String name) {
    LocationSpec spec =
        Optional.ofNullable(client.resources(BackupLocation.class).withName(name).get())
            .map(BackupLocation::getSpec)
            .orElseThrow(() -> waiting("Waiting for BackupLocation " + name + "."));
    if (!spec.allows(namespace)) {
      throw new Refused(
          "BackupLocation " + name + " does not list this namespace in spec.namespaces.");
    }
    LocationSpec.Credentials reference = spec.s3().credentialsSecret();
    SecretData credentials = secret(reference.namespace(), reference.name());
    try {
      return new Bucket(
          spec.s3(),
          new Login(
              entry(credentials, reference.name(), ACCESS_KEY),
              entry(credentials, reference.name(), SECRET_KEY)),
          namespace);
    } catch (InvalidPemException e) {
      throw waiting(
          "BackupLocation " + name + ": spec.s3.certificateAuthority: " + e.getMessage() + ".");
    }
  }

  StoreConnection store(String name) {
    try {
      return connections.connect(
          caches
              .dataStores
              .find(null, name)
              .orElseThrow(
                  () -> waiting("Waiting for DataStore " + name + ", which does not exist.")));
    } catch (InvalidDataStoreException e) {
      throw waiting("DataStore " + name + " must be corrected: " + e.getMessage());
    }
  }

  /** Empty unless it has our labels, which every key in use has. */
  SecretData secretOf(TenantControlPlane tenant, TenantSecret secret) {
    return caches
        .secrets
        .find(tenant.getMetadata().getNamespace(), secret.nameFor(tenant.getMetadata().getName()))
        .map(SecretData::of)
        .orElse(SecretData.EMPTY);
  }

  static Blocked waiting(String message) {
    return new Blocked("Waiting", message);
  }

  private SecretData secret(String namespace, String name) {
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get())
        .map(SecretData::of)
        .orElseThrow(() -> waiting("Waiting for Secret " + namespace + "/" + name + "."));
  }

  private static String entry(SecretData data, String secret, String key) {
    return Text.given(data.text(key))
        .orElseThrow(() -> waiting("Secret " + secret + " has no entry \"" + key + "\"."));
  }
}
