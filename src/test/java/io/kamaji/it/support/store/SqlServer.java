package io.kamaji.it.support.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.Security;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A real SQL server. Tests look into it with its own client, never with the driver. */
public abstract class SqlServer implements StoreServer {
  /** Holds every character that URLs or SQL give a meaning. */
  public static final String AWKWARD_PASSWORD = "a@b/c:d'e\\f%g?h\"i#j";

  final Path folder = TestHost.folder();
  private final Security security;
  private final HostPort address;
  private @Nullable Daemon daemon;

  SqlServer(Security security, String host) {
    this.security = security;
    address = new HostPort(host, TestHost.freeAddress().port());
    Credential server = StoreServer.certificate(host);
    write("ca.crt", CA.certificatePem());
    write("server.crt", server.certificatePem());
    write("server.key", server.keyPem());
  }

  /**
   * Runs statements as this account. Rows come one on each line, with tabs between their columns.
   *
   * @param database empty for none in particular
   */
  public CommandResult as(Login login, String database, String sql) {
    return as(CLIENT, login, database, sql);
  }

  /** The same, with this client certificate if the server uses TLS. */
  public abstract CommandResult as(Credential client, Login login, String database, String sql);

  /** From now on a certificate with the administrator's name signs in as it, with no password. */
  public abstract void admitAdministratorByCertificate();

  /** What kine takes as {@code --endpoint}. */
  public abstract String kineEndpoint(Login login, String database);

  abstract List<String> command();

  /** The rows that statements of the administrator's give. */
  public String query(String database, String sql) {
    return as(admin(), database, sql).text().strip();
  }

  @Override
  public HostPort address() {
    return address;
  }

  @Override
  public Security security() {
    return security;
  }

  @Override
  public final void start() {
    daemon = new Daemon(kind().name(), command(), Map.of());
    daemon.awaitUntil(() -> as(admin(), "", "SELECT 1").status() == 0);
  }

  @Override
  public void stop() {
    // Both end their sessions and keep their data on this signal.
    Daemon running = requireNonNull(daemon);
    running.signal(kind() == DataStoreSpec.Kind.PostgreSQL ? "INT" : "TERM");
    running.awaitExit();
    daemon = null;
  }

  @Override
  public void close() {
    if (daemon != null) {
      stop();
    }
  }

  /** The folder that holds a tool's {@code bin} or {@code sbin}. */
  static Path home(String tool) {
    return TestHost.unchecked(() -> Path.of(TestHost.tool(tool)).toRealPath())
        .resolve("../..")
        .normalize();
  }

  static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** A file in the server's folder that only its owner can read, as both want of keys. */
  final Path write(String name, String content) {
    return ownerOnly(TestHost.unchecked(() -> Files.writeString(folder.resolve(name), content)));
  }

  static Path ownerOnly(Path file) {
    return TestHost.unchecked(
        () -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------")));
  }
}
