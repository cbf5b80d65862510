package io.kamaji.it.support.store;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreTls;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.nats.client.Connection;
import io.nats.client.Options;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A real NATS server with JetStream, and one account. */
public final class Nats implements StoreServer {
  private static final Login PLAIN_LOGIN = new Login("admin", "password");

  private final Security security;
  private final HostPort address;
  private final Login admin;
  private final Path settings;
  private Daemon daemon;

  public Nats(Security security) {
    this(security, TestHost.LOOPBACK);
  }

  public Nats(Security security, String host) {
    this(security, host, new Login("admin", SqlServer.AWKWARD_PASSWORD));
  }

  /** With {@link Login#NONE} it asks for no password. */
  public Nats(Security security, String host, Login admin) {
    this(security, host, admin, config -> {});
  }

  private Nats(Security security, String host, Login admin, Consumer<ObjectNode> edit) {
    this.security = security;
    this.admin = admin;
    address = new HostPort(host, TestHost.freeAddress().port());
    ObjectNode config = Json.object().put("host", host).put("port", address.port());
    config.putObject("jetstream").put("store_dir", TestHost.folder().toString());
    if (!admin.equals(Login.NONE)) {
      config.putObject("authorization").put("user", admin.user()).put("password", admin.password());
    }
    if (security != Security.PLAIN) {
      Credential server = StoreServer.certificate(host);
      config
          .putObject("tls")
          .put("ca_file", TestHost.file(CA.certificatePem()).toString())
          .put("cert_file", TestHost.file(server.certificatePem()).toString())
          .put("key_file", TestHost.file(server.keyPem()).toString())
          .put("verify", security == Security.MUTUAL_TLS)
          .put("timeout", 30);
    }
    edit.accept(config);
    settings = TestHost.file(config.toPrettyString());
    daemon = launch();
  }

  /** One whose account may store this many bytes. */
  public static Nats withAccountOf(long bytes) {
    return new Nats(
        Security.PLAIN,
        TestHost.LOOPBACK,
        PLAIN_LOGIN,
        config -> {
          ObjectNode account = config.withObject("/accounts/tenant");
          account.putArray("users").add(config.remove("authorization"));
          account.putObject("jetstream").put("max_file", bytes);
        });
  }

  /** Three servers that replicate streams, once they have chosen a leader. */
  public static List<Nats> cluster() {
    List<HostPort> routes = Stream.generate(TestHost::freeAddress).limit(3).toList();
    List<Nats> members = routes.stream().map(own -> member(own, routes)).toList();
    for (Nats member : members) {
      member.daemon.awaitUntil(
          () ->
              member.asAdmin(connection -> connection.jetStreamManagement().getAccountStatistics())
                  != null);
    }
    return members;
  }

  private static Nats member(HostPort own, List<HostPort> routes) {
    return new Nats(
        Security.PLAIN,
        TestHost.LOOPBACK,
        PLAIN_LOGIN,
        config -> {
          config.put("server_name", "member-" + own.port());
          ArrayNode others =
              config
                  .putObject("cluster")
                  .put("name", "cluster")
                  .put("listen", own.toString())
                  .putArray("routes");
          routes.forEach(route -> others.add("nats://" + route));
        });
  }

  @Override
  public DataStoreSpec.Kind kind() {
    return DataStoreSpec.Kind.NATS;
  }

  @Override
  public HostPort address() {
    return address;
  }

  @Override
  public Login admin() {
    return admin;
  }

  @Override
  public Security security() {
    return security;
  }

  @Override
  public StoreAccess access() {
    return new StoreAccess(
        kind(),
        List.of(address),
        Optional.of(admin).filter(login -> !login.equals(Login.NONE)),
        StoreServer.super.access().tls());
  }

  @Override
  public ObjectNode spec() {
    ObjectNode spec = StoreServer.super.spec();
    return admin.equals(Login.NONE) ? spec.without("basicAuth") : spec;
  }

  /** kine sends a password in a URL without unescaping it, so the login is in a file. */
  public String kineEndpoint(Login login, String bucket) {
    ObjectNode context =
        Json.object()
            .put("url", "nats://" + address)
            .put("user", login.user())
            .put("password", login.password());
    return "nats://?noEmbed&bucket=" + bucket + "&contextFile=" + TestHost.file(context.toString());
  }

  public List<String> buckets() {
    return asAdmin(connection -> connection.keyValueManagement().getBucketNames());
  }

  /** Looks into the server with the client library, and not with the driver. */
  public <T> T asAdmin(Work<T> work) {
    Options.Builder options =
        new Options.Builder().server("nats://" + address).connectionTimeout(Duration.ofSeconds(30));
    access().login().ifPresent(login -> options.userInfo(login.user(), login.password()));
    access().tls().map(StoreTls::context).ifPresent(options::sslContext);
    return TestHost.unchecked(
        () -> {
          try (Connection connection = io.nats.client.Nats.connect(options.build())) {
            return work.on(connection);
          }
        });
  }

  public interface Work<T> {
    T on(Connection connection) throws Exception;
  }

  @Override
  public void stop() {
    daemon.stop();
  }

  @Override
  public void start() {
    daemon = launch();
  }

  @Override
  public void close() {
    daemon.close();
  }

  private Daemon launch() {
    Daemon started =
        new Daemon(
            "nats", List.of(TestHost.tool("nats-server"), "-c", settings.toString()), Map.of());
    started.awaitUntil(() -> started.log().contains("Server is ready"));
    return started;
  }
}
