package io.kamaji.it.support.store;

import static io.kamaji.it.support.Eventually.eventually;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import io.kamaji.value.Login;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.stream.Stream;

/** A real PostgreSQL, whose administrator is its superuser. */
public final class Postgres extends SqlServer {
  public static final String CURRENT = "postgres";

  /** Before release 16 changed who may administer a role. Only slow tests have it. */
  public static final String OLD = "postgres-14";

  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  /** PostgreSQL does not run as root. Nobody gets to read, since the tools are in root's home. */
  private static final List<String> UNPRIVILEGED =
      List.of(
          "/usr/bin/setpriv",
          "--reuid=65534",
          "--regid=65534",
          "--clear-groups",
          "--securebits=+no_setuid_fixup",
          "--inh-caps=+dac_read_search",
          "--ambient-caps=+dac_read_search");

  private final Path bin;

  public Postgres(Security security) {
    this(CURRENT, security, TestHost.LOOPBACK);
  }

  public Postgres(Security security, String host) {
    this(CURRENT, security, host);
  }

  public Postgres(String binary, Security security, String host) {
    super(security, host);
    bin = home(binary).resolve("bin");
    write(
        "hba.conf",
        switch (security) {
          case PLAIN -> "host all all all scram-sha-256";
          case TLS -> "hostssl all all all scram-sha-256";
          case MUTUAL_TLS -> "hostssl all all all scram-sha-256 clientcert=verify-ca";
        });
    Path password = write("password", AWKWARD_PASSWORD);
    if (IS_ROOT) {
      CommandResult.of(List.of("/bin/chown", "-R", "65534:65534", folder.toString()), "").text();
    }
    CommandResult.of(
            unprivileged(
                "initdb",
                "--pgdata=" + folder.resolve("data"),
                "--username=" + admin().user(),
                "--pwfile=" + password,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync"),
            "")
        .text();
    start();
  }

  @Override
  public DataStoreSpec.Kind kind() {
    return DataStoreSpec.Kind.PostgreSQL;
  }

  @Override
  public Login admin() {
    return new Login("postgres", AWKWARD_PASSWORD);
  }

  @Override
  public CommandResult as(Credential client, Login login, String database, String sql) {
    String url = kineEndpoint(login, database.isEmpty() ? "postgres" : database);
    if (security() != Security.PLAIN) {
      url +=
          "?sslmode=require&sslcert=%s&sslkey=%s"
              .formatted(
                  TestHost.file(client.certificatePem()),
                  ownerOnly(TestHost.file(client.keyPem())));
    }
    return CommandResult.of(
        List.of(bin + "/psql", "-XqAtw", "-F\t", "-vON_ERROR_STOP=1", url), sql);
  }

  @Override
  public void admitAdministratorByCertificate() {
    String others = TestHost.read(folder.resolve("hba.conf"));
    write("hba.conf", "hostssl all postgres all cert\n" + others);
    query("", "SELECT pg_reload_conf()");
    eventually(() -> as(admin(), "", "SELECT 1").refusal());
  }

  @Override
  public String kineEndpoint(Login login, String database) {
    return "postgres://%s:%s@%s/%s"
        .formatted(escaped(login.user()), escaped(login.password()), address(), escaped(database));
  }

  @Override
  List<String> command() {
    return unprivileged(
        "postgres",
        "-D" + folder.resolve("data"),
        "--listen_addresses=" + address().host(),
        "--port=" + address().port(),
        "--unix_socket_directories=",
        "--hba_file=" + folder.resolve("hba.conf"),
        "--ssl=" + (security() != Security.PLAIN),
        "--ssl_ca_file=" + folder.resolve("ca.crt"),
        "--ssl_cert_file=" + folder.resolve("server.crt"),
        "--ssl_key_file=" + folder.resolve("server.key"),
        "--dynamic_shared_memory_type=mmap",
        "--max_connections=300",
        "--fsync=off");
  }

  private List<String> unprivileged(String program, String... arguments) {
    return unprivileged(
        Stream.concat(Stream.of(bin + "/" + program), Stream.of(arguments)).toList());
  }

  static List<String> unprivileged(List<String> command) {
    return IS_ROOT ? Stream.concat(UNPRIVILEGED.stream(), command.stream()).toList() : command;
  }
}
