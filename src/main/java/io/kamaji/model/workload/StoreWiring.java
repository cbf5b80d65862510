package io.kamaji.model.workload;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.value.HostPort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a tenant's pods reach its data.
 *
 * @param kineImage used by every driver but etcd
 */
public record StoreWiring(
    String dataStore,
    DataStoreSpec.Kind driver,
    List<HostPort> endpoints,
    String schema,
    List<EtcdOverride> overrides,
    String kineImage,
    KineOptions kineOptions) {

  public StoreWiring(
      String dataStore,
      DataStoreSpec.Kind driver,
      List<HostPort> endpoints,
      String schema,
      List<EtcdOverride> overrides,
      String kineImage) {
    this(dataStore, driver, endpoints, schema, overrides, kineImage, KineOptions.DEFAULT);
  }

  /** A resource that is kept in another etcd. */
  public record EtcdOverride(String resource, List<HostPort> endpoints) {
    /** Its entry in {@code --etcd-servers-overrides}. */
    public String flag() {
      return resource
          + "#"
          + endpoints.stream().map(HostPort::url).collect(Collectors.joining(";"));
    }
  }

  public boolean usesKine() {
    return driver.capabilities().usesKine();
  }

  public Map<String, String> apiServerFlags() {
    // kine compacts only when the API server asks, so its interval stays the default.
    if (usesKine()) {
      return Map.of("--etcd-servers", Kine.SOCKET);
    }
    Map<String, String> flags = new HashMap<>();
    flags.put("--etcd-cafile", ComponentFlags.PKI + "/etcd/ca.crt");
    flags.put("--etcd-certfile", ComponentFlags.PKI + "/etcd/server.crt");
    flags.put("--etcd-keyfile", ComponentFlags.PKI + "/etcd/server.key");
    // Compaction is store-wide, so the shared etcd does it for everyone.
    flags.put("--etcd-compaction-interval", "0");
    flags.put(StorageLayout.PREFIX, "/" + schema);
    flags.put(
        "--etcd-servers", endpoints.stream().map(HostPort::url).collect(Collectors.joining(",")));
    if (!overrides.isEmpty()) {
      flags.put(
          StorageLayout.OVERRIDES,
          overrides.stream().map(EtcdOverride::flag).collect(Collectors.joining(",")));
    }
    return flags;
  }

  /** Strings that any pod template with this wiring contains, whether Kamaji or we wrote it. */
  public Stream<String> evidence() {
    return usesKine()
        ? Stream.of(kineImage)
        : Stream.concat(
            endpoints.stream().map(HostPort::url), overrides.stream().map(EtcdOverride::flag));
  }
}
