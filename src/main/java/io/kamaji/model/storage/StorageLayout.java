package io.kamaji.model.storage;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The settings that decide which stored objects an API server finds and can read.
 *
 * @param prefix of every key on SQL and NATS; on etcd the operator sets it, and it never changes
 * @param overrides for each resource that is kept elsewhere, the URLs of that etcd
 * @param ownEncryption whether the API server has an encryption file of the user's own
 */
public record StorageLayout(
    String prefix, @EmptyIfAbsent Map<String, Set<String>> overrides, boolean ownEncryption) {
  public static final String PREFIX = "--etcd-prefix";
  public static final String OVERRIDES = "--etcd-servers-overrides";
  private static final String SERVERS = "--etcd-servers";
  private static final String DEFAULT_PREFIX = "/registry";
  private static final String ENTRY = "layout";

  /** The layout that the spec asks for. The stores supply the endpoints of its overrides. */
  public static StorageLayout of(
      TenantSpec spec, DataStoreSpec.Kind driver, List<DataStore> stores) {
    boolean onEtcd = !driver.capabilities().usesKine();
    StorageLayout flagged =
        of(Component.API_SERVER.extraArgs(spec.controlPlane().deployment()), onEtcd);
    if (!onEtcd || spec.dataStoreOverrides().isEmpty()) {
      return flagged;
    }
    Map<String, Set<String>> overrides = new HashMap<>();
    for (TenantSpec.DataStoreOverride override : spec.dataStoreOverrides()) {
      overrides.put(
          Text.given(override.resource()).orElse(""),
          stores.stream()
              .filter(store -> store.getMetadata().getName().equals(override.dataStore()))
              .flatMap(store -> urlsOf(store).stream())
              .collect(Collectors.toSet()));
    }
    return new StorageLayout(flagged.prefix, overrides, flagged.ownEncryption);
  }

  /** The layout that the pods run with, whether this operator or Kamaji wrote their flags. */
  public static StorageLayout of(Deployment deployment) {
    List<String> args = Component.API_SERVER.argsIn(deployment);
    // Only a real etcd has an https URL: kine is reached through a socket, or in Kamaji's early
    // releases over plain HTTP.
    return of(
        args, Flags.valuesOf(SERVERS, args).stream().anyMatch(url -> url.startsWith("https://")));
  }

  /** What {@link #recordedIn} left in a claim Secret, unless that is missing or damaged. */
  public static Optional<StorageLayout> readFrom(SecretData claim) {
    if (!claim.has(ENTRY)) {
      return Optional.empty();
    }
    return Yaml.read(claim.text(ENTRY), StorageLayout.class)
        .filter(layout -> layout.prefix != null);
  }

  /** The claim Secret with this layout recorded, which also shows that the tenant has had pods. */
  public SecretData recordedIn(SecretData claim) {
    return !claim.has(StoreSecrets.TOKEN) || readFrom(claim).equals(Optional.of(this))
        ? claim
        : claim.with(ENTRY, Json.write(this));
  }

  public static Set<String> urlsOf(DataStore store) {
    return store.getSpec() == null
        ? Set.of()
        : store.getSpec().endpoints().stream()
            .flatMap(endpoint -> HostPort.parse(endpoint).stream())
            .map(HostPort::url)
            .collect(Collectors.toSet());
  }

  private static StorageLayout of(List<String> args, boolean onEtcd) {
    Map<String, Set<String>> overrides = new HashMap<>();
    Flags.entriesOf(OVERRIDES, args)
        .map(entry -> entry.split("#", 2))
        .filter(entry -> entry.length == 2)
        .forEach(entry -> overrides.put(entry[0], Set.copyOf(List.of(entry[1].split(";")))));
    List<String> prefixes = onEtcd ? List.of() : Flags.valuesOf(PREFIX, args);
    return new StorageLayout(
        prefixes.isEmpty()
            ? DEFAULT_PREFIX
            : "/" + prefixes.get(prefixes.size() - 1).replaceAll("^/+|/+$", ""),
        overrides,
        Flags.valuesOf(EncryptionSecret.FLAG, args).stream()
            .anyMatch(file -> !file.isEmpty() && !file.equals(EncryptionSecret.PATH)));
  }
}
