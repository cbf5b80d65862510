package io.kamaji.datastore.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One connection, on which every request ends within a deadline. */
final class SqlSession implements AutoCloseable {
  private static final int DEADLINE_SECONDS = 30;

  interface Work<T> {
    T run() throws SQLException;
  }

  interface Step {
    void run() throws SQLException;
  }

  interface Query<T> {
    T on(SqlSession session) throws SQLException;
  }

  interface Update {
    void on(SqlSession session) throws SQLException;
  }

  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  SqlSession(Connection connection) {
    this.connection = connection;
  }

  /** Runs what a new session starts with, and closes it if that fails. */
  SqlSession startingWith(Step setup) throws SQLException {
    try {
      setup.run();
      return this;
    } catch (SQLException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns the number of rows changed. */
  int execute(String sql, Object... values) throws SQLException {
    return timed(
        () -> {
          try (PreparedStatement statement = prepare(sql, values)) {
            statement.execute();
            return statement.getUpdateCount();
          }
        });
  }

  <T> List<T> rows(Row<T> reader, String sql, Object... values) throws SQLException {
    return timed(
        () -> {
          try (PreparedStatement statement = prepare(sql, values);
              ResultSet result = statement.executeQuery()) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
              rows.add(reader.read(result));
            }
            return rows;
          }
        });
  }

  <T> Optional<T> first(Row<T> reader, String sql, Object... values) throws SQLException {
    return rows(reader, sql, values).stream().findFirst();
  }

  List<String> texts(String sql, Object... values) throws SQLException {
    return rows(row -> row.getString(1), sql, values);
  }

  Optional<String> firstText(String sql, Object... values) throws SQLException {
    return texts(sql, values).stream().findFirst();
  }

  /** Whether the query gives a row. */
  boolean finds(String sql, Object... values) throws SQLException {
    return first(row -> true, sql, values).isPresent();
  }

  /** After a failure the caller must close the session, which rolls the step back. */
  void inTransaction(Step step) throws SQLException {
    execute("START TRANSACTION");
    step.run();
    execute("COMMIT");
  }

  /** Every read of the step sees the same data. */
  void inSnapshot(Step step) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    execute("START TRANSACTION READ ONLY");
    step.run();
    execute("COMMIT");
  }

  static boolean isMissingTable(SQLException failure) {
    return "42P01".equals(failure.getSQLState()) || "42S02".equals(failure.getSQLState());
  }

  static boolean isDuplicate(SQLException failure) {
    return "23505".equals(failure.getSQLState()) || "23000".equals(failure.getSQLState());
  }

  /** Polls until sessions that were told to end are gone. Neither server can wait for that. */
  static void untilNone(String sessions, Work<Boolean> remain) throws SQLException {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(DEADLINE_SECONDS);
    while (remain.run()) {
      if (System.nanoTime() - end > 0) {
        throw new SQLTimeoutException(sessions + " do not end");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  <T> T unwrap(Class<T> type) throws SQLException {
    return connection.unwrap(type);
  }

  /** Aborts at the deadline. A socket timeout would miss a blocked write or a trickling answer. */
  <T> T timed(Work<T> request) throws SQLException {
    CompletableFuture<Boolean> answered =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, DEADLINE_SECONDS, TimeUnit.SECONDS);
    var unused =
        answered.thenAccept(
            inTime -> {
              if (!inTime) {
                new Thread(this::abort, "sql-abort").start();
              }
            });
    try {
      connection.setNetworkTimeout(Runnable::run, (DEADLINE_SECONDS + 5) * 1000);
      return request.run();
    } catch (SQLException e) {
      throw answered.getNow(true)
          ? e
          : new SQLTimeoutException("no answer within " + DEADLINE_SECONDS + " seconds");
    } finally {
      answered.complete(true);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      abort();
    }
  }

  private void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException expected) {
      // The connection is already broken, and the request in progress reports that.
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
