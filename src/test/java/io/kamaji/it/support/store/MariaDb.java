package io.kamaji.it.support.store;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import io.kamaji.value.Login;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;

/** A real MariaDB or, for slow tests, Oracle's MySQL. Its administrator has every privilege. */
public final class MariaDb extends SqlServer {
  public static final String CURRENT = "mariadbd";
  public static final String ORACLE = "mysqld";
  public static final String OLD_ORACLE = "mysqld-5.7";

  private final String binary;

  public MariaDb(Security security) {
    this(CURRENT, security, TestHost.LOOPBACK);
  }

  public MariaDb(Security security, String host) {
    this(CURRENT, security, host);
  }

  /** Only an account can require a client certificate here, so only the administrator's does. */
  public MariaDb(String binary, Security security, String host) {
    super(security, host);
    this.binary = binary;
    write(
        "init.sql",
        """
        CREATE USER IF NOT EXISTS admin IDENTIFIED BY '%s' REQUIRE %s;
        GRANT ALL ON *.* TO admin WITH GRANT OPTION;
        """
            .formatted(
                AWKWARD_PASSWORD.replace("\\", "\\\\").replace("'", "''"),
                security == Security.MUTUAL_TLS ? "X509" : "NONE"));
    CommandResult.of(
            isOracle()
                ? invocation(TestHost.tool(binary), "--initialize-insecure")
                : invocation(home(binary) + "/bin/mariadb-install-db", "--skip-test-db", "--force"),
            "")
        .text();
    start();
  }

  @Override
  public DataStoreSpec.Kind kind() {
    return DataStoreSpec.Kind.MySQL;
  }

  @Override
  public Login admin() {
    return new Login("admin", AWKWARD_PASSWORD);
  }

  @Override
  public CommandResult as(Credential client, Login login, String database, String sql) {
    List<String> command =
        new ArrayList<>(
            List.of(
                home(binary) + "/bin/mysql",
                "--no-defaults",
                "--protocol=tcp",
                "--host=" + address().host(),
                "--port=" + address().port(),
                "--user=" + login.user(),
                "--password=" + login.password(),
                "--database=" + database,
                "--default-character-set=utf8mb4",
                "-BNr"));
    if (security() != Security.PLAIN) {
      command.add("--ssl-cert=" + TestHost.file(client.certificatePem()));
      command.add("--ssl-key=" + TestHost.file(client.keyPem()));
    }
    return CommandResult.of(command, sql);
  }

  @Override
  public void admitAdministratorByCertificate() {
    query("", "ALTER USER admin IDENTIFIED BY '' REQUIRE SUBJECT '/CN=admin'");
  }

  /** Go's driver takes the password as it is, up to the last {@code @}. */
  @Override
  public String kineEndpoint(Login login, String database) {
    return "mysql://%s:%s@tcp(%s)/%s"
        .formatted(login.user(), login.password(), address(), database);
  }

  @Override
  List<String> command() {
    List<String> command =
        invocation(
            TestHost.tool(binary),
            "--bind-address=" + address().host(),
            "--port=" + address().port(),
            "--socket=" + folder.resolve("socket"),
            "--pid-file=" + folder.resolve("pid"),
            "--init-file=" + folder.resolve("init.sql"),
            "--skip-name-resolve",
            "--loose-mysqlx=off",
            "--performance-schema=" + (isOracle() ? "on" : "off"),
            "--max-connections=300");
    if (security() != Security.PLAIN) {
      command.add("--require-secure-transport=on");
      command.add("--ssl-ca=" + folder.resolve("ca.crt"));
      command.add("--ssl-cert=" + folder.resolve("server.crt"));
      command.add("--ssl-key=" + folder.resolve("server.key"));
    }
    return command;
  }

  private List<String> invocation(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--user=root",
                "--basedir=" + home(binary),
                "--datadir=" + folder.resolve("data"),
                "--tmpdir=" + folder,
                "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=0",
                "--loose-innodb-log-file-size=32M"));
    command.addAll(List.of(arguments));
    return command;
  }

  private boolean isOracle() {
    return !binary.equals(CURRENT);
  }
}
