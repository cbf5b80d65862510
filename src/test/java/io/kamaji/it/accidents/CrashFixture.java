package io.kamaji.it.accidents;

import io.kamaji.it.support.ApiProxy;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.EtcdProxy;
import io.kamaji.it.support.store.FaultInjector;
import io.kamaji.it.support.tenant.TestTenant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An operator whose writes to the API server and to two etcds all pass one fault injector. */
final class CrashFixture implements AutoCloseable {
  static final String SOURCE = "crash-source";
  static final String TARGET = "crash-target";

  final FaultInjector faults = new FaultInjector();

  private final Map<String, Etcd> stores = new TreeMap<>();
  private final List<AutoCloseable> parts = new ArrayList<>();
  private final Sandbox sandbox;
  private final Path kubeconfig;
  private volatile OperatorProcess operator;

  CrashFixture(Sandbox sandbox) {
    this.sandbox = sandbox;
    ApiProxy api = new ApiProxy(sandbox.server, faults);
    parts.add(api);
    kubeconfig = api.kubeconfig();
    for (String name : List.of(SOURCE, TARGET)) {
      Etcd etcd = new Etcd(Etcd.CURRENT);
      etcd.enableAuth();
      EtcdProxy proxy = new EtcdProxy(etcd, faults);
      stores.put(name, etcd);
      parts.addAll(List.of(proxy, etcd));
      sandbox.addDataStore(name, List.of(proxy.address));
    }
    start();
  }

  void start() {
    // With no lease, the next one need not wait for the last one's to run out.
    operator = new OperatorProcess(kubeconfig, sandbox.namespace, "--leader-elect=false");
    operator.awaitReady();
  }

  void kill() {
    operator.close();
  }

  /** A tenant with no pods, which the operator has yet to see. */
  TestTenant create(String name) {
    return sandbox.create(
        Manifests.tenant(
            name,
            "{dataStore: %s, controlPlane: {deployment: {replicas: 0}}, addons: {konnectivity: {}}}"
                .formatted(SOURCE)));
  }

  /** Writes some keys with the tenant's own rights. */
  void fill(TestTenant tenant) {
    String schema = tenant.schema();
    for (String key : List.of("configmaps/default/a", "secrets/default/b")) {
      stores.get(SOURCE).asUser(schema, "put", "/" + schema + "/" + key, "value of " + key).text();
    }
  }

  /** As an administrator does, since a deleted tenant's schema stays with its namespace. */
  void freeRetiredSchemas() {
    stores.values().forEach(etcd -> etcd.run("del", "--prefix", "kamaji/retired-schemas/"));
  }

  /** Every user, role and key of both stores. */
  String contents() {
    StringBuilder all = new StringBuilder();
    stores.forEach(
        (name, etcd) -> {
          all.append("\n").append(name).append("\n");
          Stream.of("user", "role")
              .forEach(
                  kind ->
                      etcd.run(kind, "list")
                          .lines()
                          .filter(account -> !account.equals("root"))
                          .forEach(account -> all.append(etcd.run(kind, "get", account))));
          all.append(etcd.run("get", "--from-key", ""));
        });
    // The key that raises a revision is nobody's, a token's hash is random, and a claim learns
    // that its schema is in use whenever the next check comes.
    return all.toString()
        .replace("kamaji/revision\n\n", "")
        .replaceAll("\\p{XDigit}{64}", "HASH")
        .replaceAll("\"used\":\\w+", "USED");
  }

  @Override
  public void close() {
    kill();
    parts.forEach(
        part ->
            TestHost.unchecked(
                () -> {
                  part.close();
                  return true;
                }));
  }
}
