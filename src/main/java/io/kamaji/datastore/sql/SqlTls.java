package io.kamaji.datastore.sql;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;
import org.postgresql.ssl.WrappedFactory;

/**
 * Gives a JDBC driver one DataStore's keys from memory. Both drivers take only the name of a class,
 * and make it on the thread that connects. They check the server's name themselves.
 */
public final class SqlTls {
  static final String MARIADB_TYPE = "KAMAJI";
  private static final ThreadLocal<SSLContext> CONNECTING = new ThreadLocal<>();

  private SqlTls() {}

  static Connection using(SSLContext context, SqlSession.Work<Connection> connect)
      throws SQLException {
    CONNECTING.set(context);
    try {
      return connect.run();
    } finally {
      CONNECTING.remove();
    }
  }

  private static SSLSocketFactory sockets() {
    return requireNonNull(CONNECTING.get()).getSocketFactory();
  }

  /** PostgreSQL's driver creates this class, which the property {@code sslfactory} names. */
  public static final class ForPostgres extends WrappedFactory {
    public ForPostgres() {
      factory = sockets();
    }
  }

  /** MariaDB's driver finds this class through the service loader. */
  public static final class ForMariaDb extends DefaultTlsSocketPlugin {
    @Override
    public String type() {
      return MARIADB_TYPE;
    }

    @Override
    public TrustManager[] getTrustManager(
        Configuration settings, ExceptionFactory errors, HostAddress host) {
      return new TrustManager[0];
    }

    @Override
    public KeyManager[] getKeyManager(Configuration settings, ExceptionFactory errors) {
      return new KeyManager[0];
    }

    @Override
    public SSLSocket createSocket(Socket socket, SSLSocketFactory unused) throws IOException {
      return super.createSocket(socket, sockets());
    }
  }
}
