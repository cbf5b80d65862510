package io.kamaji.e2e.storage;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.json.Json;
import io.kamaji.value.Login;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A real tenant on each kind of store. Every administrator's password has '@', '/' and ':'. */
class StoresIT {
  @RegisterExtension
  @Order(1)
  static final Stores stores = new Stores();

  @RegisterExtension
  @Order(2)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void postgresWithAClientCertificate() {
    onPostgres(Security.MUTUAL_TLS);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "TLS"})
  void onPostgres(Security security) {
    onSql(
        stores.start(host -> new Postgres(security, host)),
        "SELECT datname FROM pg_database UNION ALL SELECT rolname FROM pg_roles");
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void onMariaDb(Security security) {
    onSql(
        stores.start(host -> new MariaDb(security, host)),
        "SHOW DATABASES; SELECT user FROM mysql.user");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"PLAIN, admin, plain-1", "TLS, admin, 'a@b/c:d,e'", "MUTUAL_TLS, '', ''"})
  void onNats(Security security, String user, String password) {
    // A login stays with its namespace, and the next run on this cluster has another.
    Login login = user.isEmpty() ? Login.NONE : new Login(user, password + UUID.randomUUID());
    Stores.Store<Nats> store = stores.start(host -> new Nats(security, host, login));
    lives(tenantOn(store), store.server()::buckets, tenant -> {});
    // While the stores' one client key administers this one, no other store gives it to a tenant.
    LocalCluster.MANAGEMENT.run("delete", "datastore", store.name(), "--timeout=3m");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({Etcd.OLD + "," + Etcd.CURRENT, Etcd.CURRENT + "," + Etcd.OLD})
  void onEtcdWithEventsInAnother(String own, String other) {
    Stores.Store<Etcd> store = stores.etcd(own);
    Stores.Store<Etcd> events = stores.etcd(other);
    lives(
        tenantOn(store)
            .with("dataStoreOverrides: [{resource: /events, dataStore: " + events.name() + "}]"),
        () ->
            Stream.of(store.server(), events.server())
                .flatMap(etcd -> Stream.concat(etcd.users().stream(), etcd.keys("/").stream()))
                .toList(),
        tenant -> {
          tenant
              .inside()
              .apply(
                  "{apiVersion: v1, kind: Event, metadata: {name: seen}, involvedObject:"
                      + " {namespace: default}}");
          String prefix = "/" + tenant.field("/status/storage/setup/schema");
          assertThat(events.server().keys(prefix + "/events/"))
              .contains(prefix + "/events/default/seen");
          assertThat(store.server().keys(prefix + "/events/")).isEmpty();
          assertThat(store.server().keys(prefix + "/configmaps/"))
              .contains(prefix + "/configmaps/default/kept");
        });
  }

  private static void onSql(Stores.Store<? extends SqlServer> store, String listNames) {
    lives(
        tenantOn(store),
        () -> store.server().query("", listNames).lines().toList(),
        tenant -> {
          assertThat(
                  store
                      .server()
                      .query(tenant.field("/status/storage/setup/schema"), "SELECT name FROM kine"))
              .contains("/registry/configmaps/default/kept");
          // This restarts the pod, whose kine must sign in with the new password.
          String before = tenant.field("/status/storage/config/checksum");
          namespace
              .object("secret/" + store.name() + "-datastore-config")
              .patch(
                  Json.write(
                      Map.of("stringData", Map.of("DB_PASSWORD", SqlServer.AWKWARD_PASSWORD))));
          eventually("the password is rolled out")
              .untilAsserted(
                  () ->
                      assertThat(tenant.pods())
                          .singleElement()
                          .matches(
                              pod -> !pod.getMetadata().getAnnotations().containsValue(before)));
        });
  }

  private static Tenant tenantOn(Stores.Store<?> store) {
    return namespace.tenant(store.name()).with("dataStore: " + store.name());
  }

  /** {@code inStore} lists the names of what the server holds, as its own client sees them. */
  private static void lives(
      Tenant tenant, Supplier<List<String>> inStore, Consumer<Tenant> whileAlive) {
    tenant.create().awaitReady();
    String schema = tenant.field("/status/storage/setup/schema");
    String user = tenant.field("/status/storage/setup/user");
    tenant.inside().run("create", "configmap", "kept", "--from-literal=a=b");
    assertThat(inStore.get()).contains(schema);
    Pod first = tenant.pods().get(0);
    assertThat(
            Stream.concat(
                first.getStatus().getInitContainerStatuses().stream(),
                first.getStatus().getContainerStatuses().stream()))
        .allMatch(container -> container.getRestartCount() == 0);
    ApiObject pod = namespace.object("pod/" + first.getMetadata().getName());
    whileAlive.accept(tenant);

    // Unless that has replaced the pod already.
    if (pod.exists()) {
      stop(pod);
    }
    eventually("the data is back")
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(tenant.inside().configValue("kept", "a")).isEqualTo("b"));
    tenant.inside().run("create", "configmap", "later");

    tenant.delete();
    assertThat(inStore.get()).noneMatch(name -> name.contains(schema) || name.equals(user));
  }

  /** A finalizer keeps the pod's status for long enough to see in which order it stopped. */
  private static void stop(ApiObject pod) {
    pod.patch("metadata: {finalizers: [example.com/hold]}");
    try {
      pod.kubectl().run("delete", pod.name(), "--wait=false");
      String apiServer = pod.awaitField("/status/containerStatuses/0/state/terminated/finishedAt");
      if (!pod.field("/spec/initContainers/0/name").isEmpty()) {
        assertThat(pod.awaitField("/status/initContainerStatuses/0/state/terminated/finishedAt"))
            .isGreaterThanOrEqualTo(apiServer);
      }
    } finally {
      pod.patch("metadata: {finalizers: null}");
    }
  }
}
