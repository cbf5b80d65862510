package io.kamaji.controller.shared.store;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.model.condition.Text;
import io.kamaji.pki.Digests;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a copy of a DataStore's credentials while they are in a namespace with one of its tenants.
 * Deleting that namespace may delete them before the tenant, whose data must still be removed.
 */
@Singleton
public final class StoreCredentialCopies {
  private static final String COMPONENT = "datastore-keys";

  private final OperatorSecrets operatorSecrets;
  private final WatchedSecrets secrets;
  private final StoreConnections connections;
  private final String ownNamespace;

  StoreCredentialCopies(
      OperatorSecrets operatorSecrets,
      WatchedSecrets secrets,
      StoreConnections connections,
      Settings settings) {
    this.operatorSecrets = operatorSecrets;
    this.secrets = secrets;
    this.connections = connections;
    this.ownNamespace = settings.namespace();
  }

  /** The copy stays as it is while the store is not {@code valid}. */
  public void keep(DataStore store, boolean valid, Set<String> tenantNamespaces) {
    List<JsonNode> atRisk =
        Json.tree(store).findValues("secretReference").stream()
            .filter(
                reference ->
                    tenantNamespaces.contains(WatchedSecrets.Name.in(reference).namespace())
                        && !WatchedSecrets.Name.in(reference).namespace().equals(ownNamespace))
            .toList();
    if (atRisk.isEmpty()) {
      operatorSecrets.remove(nameOf(store));
    } else if (valid) {
      operatorSecrets.ensure(nameOf(store), COMPONENT, (stored, rotate) -> copy(atRisk, stored));
    }
  }

  /** Connects with the copy in place of any Secret that has gone. Empty if that is not enough. */
  public Optional<StoreConnection> connect(DataStore store) {
    try {
      return operatorSecrets.find(nameOf(store)).map(copy -> connect(store, SecretData.of(copy)));
    } catch (InvalidDataStoreException e) {
      return Optional.empty();
    }
  }

  private StoreConnection connect(DataStore store, SecretData copy) {
    return connections.connect(
        store, secret -> secrets.read(secret).or(() -> Optional.of(entriesOf(secret, copy))));
  }

  private SecretData copy(List<JsonNode> references, SecretData stored) {
    Map<String, String> copy = new HashMap<>();
    for (JsonNode reference : references) {
      WatchedSecrets.Name secret = WatchedSecrets.Name.in(reference);
      String key = reference.path("keyPath").asText();
      Optional<SecretData> source =
          Text.isDnsName(secret.name()) ? secrets.read(secret) : Optional.empty();
      source
          .map(data -> data.encoded().get(key))
          // The Secret may have gone since the store was validated.
          .or(() -> Optional.ofNullable(stored.encoded().get(prefixOf(secret) + key)))
          .ifPresent(value -> copy.put(prefixOf(secret) + key, value));
    }
    return new SecretData(copy);
  }

  private static SecretData entriesOf(WatchedSecrets.Name secret, SecretData copy) {
    String prefix = prefixOf(secret);
    return new SecretData(
        copy.encoded().entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(prefix))
            .collect(
                Collectors.toMap(
                    entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue)));
  }

  private static String prefixOf(WatchedSecrets.Name secret) {
    return Digests.sha256(secret.namespace() + "/" + secret.name()).substring(0, 16) + ".";
  }

  private static String nameOf(DataStore store) {
    return COMPONENT + "-" + store.getMetadata().getUid();
  }
}
