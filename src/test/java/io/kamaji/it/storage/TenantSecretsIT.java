package io.kamaji.it.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreTls;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TeamNamespaces;
import io.kamaji.it.support.TeamNamespaces.Owned;
import io.kamaji.it.support.TeamNamespaces.Team;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.json.Json;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.SecretData;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a tenant's Secrets open: its own data, and nothing else in any store. */
class TenantSecretsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final TeamNamespaces TEAMS = new TeamNamespaces();

  private static final String KEY_IS_ADMINISTRATOR = "ClientKeyIsAdministrator";

  private static Team holder;
  private static Team neighbours;

  /** A server, as far as someone with a tenant's Secrets can use it. */
  private interface Store extends AutoCloseable {
    ObjectNode spec();

    String administrator();

    /** Gives the schema some data. */
    void fill(Owned tenant);

    boolean opens(Credential key, Login login, String schema);
  }

  private final String name = TestHost.uniqueName("store") + "x";

  @BeforeAll
  static void addTeams() {
    holder = TEAMS.add();
    neighbours = TEAMS.add();
  }

  /** Both stores of a pair trust one CA. On SQL, the operator signs in by its key alone. */
  @ParameterizedTest
  @EnumSource(DataStoreSpec.Kind.class)
  void everythingInThemOpensNoNeighbourHereOrInASiblingStore(DataStoreSpec.Kind driver)
      throws Exception {
    try (Store own = start(driver);
        Store sibling = start(driver)) {
      SANDBOX.addDataStore(name, own.spec());
      SANDBOX.addDataStore(name + "-sibling", sibling.spec());
      Owned tenant = holder.served("{dataStore: " + name + "}");
      own.fill(tenant);
      Owned far = neighbours.served("{dataStore: " + name + "-sibling}");
      sibling.fill(far);

      assertThat(anyOpens(tenant, own, tenant)).as("its own data").isTrue();
      assertThat(anyOpens(tenant, sibling, far)).as("a sibling store's tenant").isFalse();

      JsonNode neighbour = Team.manifest("{dataStore: " + name + "}");
      if (driver == DataStoreSpec.Kind.NATS) {
        assertThat(neighbours.tenants().tryCreate(neighbour).refusal()).contains("already in use");
      } else {
        Owned near = neighbours.create(neighbour);
        near.awaitServed();
        own.fill(near);
        assertThat(anyOpens(tenant, own, near)).as("its neighbour").isFalse();
      }
    }
  }

  @Test
  void withNoKeyOfItsOwnToGiveAnSqlStoreKeepsItsTenantsAndTakesNoMore() {
    try (Postgres server = new Postgres(Security.MUTUAL_TLS)) {
      SANDBOX.addDataStore(name, server.spec());
      Owned present = holder.served("{dataStore: " + name + "}");
      SecretData before = present.secret("datastore-certificate");
      Credential renewed = Certificates.client(StoreServer.CA, "postgres");
      server.admitAdministratorByCertificate();
      ObjectNode spec = Json.object();
      useClient(spec, renewed);

      // The password stays in the DataStore, but the server no longer asks for it.
      Resources.DATASTORES.patch(name, Json.object().set("spec", spec));

      Owned refused = neighbours.create("{dataStore: " + name + "}");
      refused.awaitRefused(KEY_IS_ADMINISTRATOR);
      Resources.DATASTORES.awaitCondition(
          name, DataStoreStatus.ISOLATES_TENANTS, KEY_IS_ADMINISTRATOR);
      present.patch("{spec: {controlPlane: {deployment: {replicas: 1}}}}");
      holder.tenants().awaitCondition(present.name(), "Ready", "Starting");
      assertThat(present.secret("datastore-certificate")).isEqualTo(before);
      assertThat(refused.secrets()).noneMatch(secret -> secret.has("server.key"));
    }
  }

  @Test
  void aNatsLoginStaysWithTheFirstNamespaceThatHadIt() {
    try (Nats server = nats()) {
      SANDBOX.addDataStore(name, server.spec());
      SANDBOX.addDataStore(name + "-alias", server.spec());
      holder.served("{dataStore: " + name + "}").delete();
      // The login can erase whatever the account itself records.
      server.asAdmin(
          connection -> {
            connection.keyValueManagement().delete("kamaji-claims");
            return true;
          });

      for (String store : List.of(name, name + "-alias")) {
        Owned refused = neighbours.create("{dataStore: " + store + "}");
        refused.awaitRefused("LoginTaken");
        assertThat(refused.secrets())
            .noneMatch(secret -> secret.text("DB_PASSWORD").equals(server.admin().password()));
        refused.delete();
      }
      holder.served("{dataStore: " + name + "}");
    }
  }

  @Test
  void anEtcdsAdministratorIsNotHandedOutThroughNats() {
    try (Nats server = nats();
        Etcd etcd = new Etcd(Etcd.CURRENT, StoreServer.CA)) {
      etcd.enableAuth();
      SANDBOX.addDataStore(name + "-etcd", etcd.spec());
      ObjectNode spec = server.spec();
      spec.withObject("/tlsConfig")
          .set("clientCertificate", etcd.spec().at("/tlsConfig/clientCertificate"));
      SANDBOX.addDataStore(name, spec);

      Owned tenant = holder.create("{dataStore: " + name + "}");

      tenant.awaitRefused(KEY_IS_ADMINISTRATOR);
      assertThat(tenant.secrets()).noneMatch(secret -> secret.has("server.key"));
      Resources.DATASTORES.patch(name, Json.object().set("spec", server.spec()));
      tenant.awaitServed();
    }
  }

  @Test
  void aKeyForNatsIsNotGivenWhileAnEtcdWithAuthOffWouldAcceptIt() {
    try (Nats server = nats();
        Etcd open = new Etcd(Etcd.CURRENT, StoreServer.CA)) {
      String etcd = name + "-etcd";
      SANDBOX.addDataStore(etcd, open.spec());
      holder.served("{dataStore: " + etcd + "}");
      Resources.DATASTORES.patch(etcd, "{metadata: {annotations: null}}");
      SANDBOX.addDataStore(name, server.spec());
      open.close();
      Resources.DATASTORES.awaitCondition(etcd, DataStoreStatus.REACHABLE, "Unreachable");

      Owned tenant = TEAMS.add().create("{dataStore: " + name + "}");

      assertThat(tenant.awaitRefused("DataStoreNotIsolated")).contains(etcd);
      Resources.DATASTORES.patch(
          etcd, "{metadata: {annotations: {kamaji.clastix.io/shared-by-trusted-parties: 'true'}}}");
      tenant.awaitServed();
    }
  }

  /** Tries each key in the Secrets with each user that its holder can name, and each password. */
  private static boolean anyOpens(Owned tenant, Store store, Owned target) {
    List<SecretData> secrets = tenant.secrets();
    Login own = StoreSecrets.login(tenant.secret("datastore-config"));
    List<String> passwords =
        Stream.concat(
                Stream.of(""),
                secrets.stream()
                    .flatMap(secret -> Stream.of(secret.text("DB_PASSWORD"), secret.text("token"))))
            .distinct()
            .toList();
    List<String> users =
        Stream.of(own.user(), store.administrator(), target.user()).distinct().toList();
    String schema = target.schema();
    return keysIn(secrets)
        .anyMatch(
            key ->
                users.stream()
                    .flatMap(user -> passwords.stream().map(password -> new Login(user, password)))
                    .anyMatch(login -> store.opens(key, login, schema)));
  }

  /** A server ends the handshake for all that other CAs have signed, so one stands for those. */
  private static Stream<Credential> keysIn(List<SecretData> secrets) {
    Map<Boolean, List<Credential>> keys =
        secrets.stream()
            .flatMap(
                secret ->
                    secret.encoded().keySet().stream()
                        .filter(entry -> entry.endsWith(".key"))
                        .map(entry -> entry.replaceFirst("\\.key$", ""))
                        .filter(stem -> secret.has(stem + ".crt"))
                        .map(stem -> Certificates.in(secret, stem)))
            .collect(
                Collectors.partitioningBy(
                    key ->
                        Stream.of(Etcd.CA, StoreServer.CA)
                            .anyMatch(ca -> Certificates.isSignedBy(key, ca))));
    return Stream.concat(keys.get(true).stream(), keys.get(false).stream().limit(1));
  }

  private static Store start(DataStoreSpec.Kind driver) {
    return switch (driver) {
      case etcd -> new OnEtcd(new Etcd(Etcd.CURRENT));
      case PostgreSQL -> new OnSql(new Postgres(Security.MUTUAL_TLS));
      case MySQL -> new OnSql(new MariaDb(Security.MUTUAL_TLS));
      case NATS -> new OnNats(nats());
    };
  }

  private static Nats nats() {
    return new Nats(
        Security.MUTUAL_TLS, TestHost.LOOPBACK, new Login("admin", UUID.randomUUID().toString()));
  }

  private static void useClient(ObjectNode spec, Credential client) {
    StoreServer.inline(spec, "/tlsConfig/clientCertificate/certificate", client.certificatePem());
    StoreServer.inline(spec, "/tlsConfig/clientCertificate/privateKey", client.keyPem());
  }

  private record OnEtcd(Etcd server) implements Store {
    OnEtcd {
      server.enableAuth();
    }

    @Override
    public ObjectNode spec() {
      return server.spec();
    }

    @Override
    public String administrator() {
      return "root";
    }

    @Override
    public void fill(Owned tenant) {
      server.run("put", "/" + tenant.schema() + "/key", "data");
    }

    /** No user has a password, so the certificate alone decides. */
    @Override
    public boolean opens(Credential key, Login login, String schema) {
      return login.equals(new Login("root", ""))
          && server
                  .as(key, "", "get", "--prefix", "/" + schema + "/", "--command-timeout=3s")
                  .status()
              == 0;
    }

    @Override
    public void close() {
      server.close();
    }
  }

  private record OnSql(SqlServer server) implements Store {
    @Override
    public ObjectNode spec() {
      server.admitAdministratorByCertificate();
      ObjectNode spec = server.spec().without("basicAuth");
      useClient(spec, Certificates.client(StoreServer.CA, administrator()));
      StoreServer.inline(
          spec, "/tlsConfig/certificateAuthority/privateKey", StoreServer.CA.keyPem());
      return spec;
    }

    @Override
    public String administrator() {
      return server.admin().user();
    }

    @Override
    public void fill(Owned tenant) {
      server
          .as(
              Certificates.in(tenant.secret("datastore-certificate"), "server"),
              StoreSecrets.login(tenant.secret("datastore-config")),
              tenant.schema(),
              "CREATE TABLE private (name int)")
          .text();
    }

    @Override
    public boolean opens(Credential key, Login login, String schema) {
      return server.as(key, login, schema, "SELECT name FROM private").status() == 0;
    }

    @Override
    public void close() {
      server.close();
    }
  }

  private record OnNats(Nats server) implements Store {
    @Override
    public ObjectNode spec() {
      return server.spec();
    }

    @Override
    public String administrator() {
      return server.admin().user();
    }

    @Override
    public void fill(Owned tenant) {
      String bucket = tenant.schema();
      server.asAdmin(connection -> connection.keyValue(bucket).put("key", "data"));
    }

    /** Whoever signs in has the whole account. The client library waits out each refusal. */
    @Override
    public boolean opens(Credential key, Login login, String schema) {
      StoreAccess.Tls tls =
          new StoreAccess.Tls(
              StoreServer.CA.certificatePem(),
              Optional.empty(),
              Optional.of(new StoreAccess.Client(key, key.certificatePem())));
      JsonNode connect =
          Json.object()
              .put("user", login.user())
              .put("pass", login.password())
              .put("verbose", false);
      HostPort address = server.address();
      try (Socket plain = new Socket(address.host(), address.port())) {
        plain.setSoTimeout(30_000);
        assertThat(lineFrom(plain)).startsWith("INFO");
        try (Socket secure =
            StoreTls.context(tls)
                .getSocketFactory()
                .createSocket(plain, address.host(), address.port(), true)) {
          secure.getOutputStream().write(("CONNECT " + connect + "\r\nPING\r\n").getBytes(UTF_8));
          return "PONG".equals(lineFrom(secure));
        }
      } catch (SSLException | SocketException turnedAway) {
        return false;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static String lineFrom(Socket socket) throws IOException {
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }

    @Override
    public void close() {
      server.close();
    }
  }
}
