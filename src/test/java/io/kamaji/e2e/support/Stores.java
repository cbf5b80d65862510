package io.kamaji.e2e.support;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Real stores on the management node, where pods reach them, each with a DataStore. Register it
 * before the {@link TenantNamespace}, so that the stores outlive their tenants.
 */
public final class Stores implements AfterAllCallback {
  /** A running server, and the name of its DataStore. */
  public record Store<T>(String name, T server) {}

  private final List<Store<? extends AutoCloseable>> started = new ArrayList<>();

  /** With auth on. All of them have one CA. */
  public Store<Etcd> etcd(String binary, String... moreFlags) {
    Etcd etcd = new Etcd(binary, LocalCluster.NODE_ADDRESS, moreFlags);
    etcd.enableAuth();
    return register(etcd, etcd.spec());
  }

  /** Starts a server, given the host to listen on. */
  public <T extends StoreServer> Store<T> start(Function<String, T> starter) {
    T server = starter.apply(LocalCluster.NODE_ADDRESS);
    return register(server, server.spec());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    close();
  }

  public void close() {
    for (Store<? extends AutoCloseable> store : started) {
      try (AutoCloseable unused = store.server()) {
        LocalCluster.MANAGEMENT.run(
            "delete", "datastore", store.name(), "--ignore-not-found", "--timeout=3m");
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private <T extends AutoCloseable> Store<T> register(T server, ObjectNode spec) {
    Store<T> store = new Store<>("e2e-" + UUID.randomUUID().toString().substring(0, 8), server);
    started.add(store);
    ObjectNode manifest =
        Json.object().put("apiVersion", "kamaji.clastix.io/v1alpha1").put("kind", "DataStore");
    manifest.set("spec", spec);
    manifest.putObject("metadata").put("name", store.name());
    LocalCluster.MANAGEMENT.create(manifest).output();
    return store;
  }
}
