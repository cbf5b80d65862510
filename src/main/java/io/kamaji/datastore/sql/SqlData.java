package io.kamaji.datastore.sql;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** The table that kine keeps a tenant in. Until kine has run there is none. */
record SqlData(SqlEndpoint endpoint, SqlAccounts accounts, KineTable table, StoreNames names)
    implements TenantData {

  @Override
  public void fence() {
    endpoint.run(() -> table.fence(names));
  }

  @Override
  public boolean acceptsWrites(String password) {
    return endpoint.call(
        () -> {
          Optional<SqlSession> login = accounts.asTenant(names, password);
          if (login.isEmpty()) {
            return false;
          }
          try (SqlSession tenant = login.get()) {
            tenant.execute("INSERT INTO kine (name) SELECT name FROM kine WHERE 1 = 0");
            return true;
          } catch (SQLException e) {
            // No table means no fence: MySQL checks rights first, and PostgreSQL's fence makes one.
            if (SqlSession.isMissingTable(e)) {
              return true;
            }
            if (table.isRefusal(e)) {
              return false;
            }
            throw e;
          }
        });
  }

  @Override
  public long revision() {
    return query(this::revision);
  }

  @Override
  public long writesToReach(long revision) {
    return revision > revision() ? 1 : 0;
  }

  @Override
  public void raiseRevision(long revision) {
    run(
        session -> {
          if (revision > revision(session)) {
            table.create(session);
            table.widen(session);
            table.raiseRevision(session, revision);
          }
        });
  }

  @Override
  public void export(Consumer<List<StoredKey>> pages) {
    run(
        session -> {
          if (table.exists(session)) {
            new KineScan(session).export(pages);
          }
        });
  }

  @Override
  public long lastingKeys() {
    return query(session -> table.exists(session) ? new KineScan(session).lastingKeys() : 0);
  }

  /** Replaces the table, which is quick at any size, and gives an old one 64-bit ids. */
  @Override
  public void clear() {
    run(session -> table.replace(session, Math.max(1, revision(session))));
  }

  @Override
  public Optional<String> objectionTo(StoredKey key) {
    return table.objectionTo(key.name());
  }

  @Override
  public Import startImport() {
    return endpoint.call(() -> new KineImport(endpoint, table, names, OptionalLong.empty()));
  }

  @Override
  public Optional<Import> startAtomicReplacement(long revision) {
    return Optional.of(
        endpoint.call(() -> new KineImport(endpoint, table, names, OptionalLong.of(revision))));
  }

  @Override
  public String collationKey(String name) {
    return table.collationKey(name);
  }

  /** Checks only the largest row, since no query tells how full the server's disk is. */
  @Override
  public Optional<String> objectionTo(Footprint footprint, long revision) {
    long largest = endpoint.callIn(accounts.sessions()::asAdmin, table::largestRow);
    return footprint.largestBytes() > largest
        ? Optional.of(
            "key %s has %d bytes, and the server takes at most %d"
                .formatted(footprint.largestKey(), footprint.largestBytes(), largest))
        : Optional.empty();
  }

  @Override
  public void create(String name, ByteString value) {
    run(
        session -> {
          if (KineRows.find(session, name).isEmpty()) {
            KineRows.create(session, name, value);
          }
        });
  }

  @Override
  public Optional<ByteString> find(String name) {
    return query(
        session -> table.exists(session) ? KineRows.find(session, name) : Optional.empty());
  }

  @Override
  public StoreUsage usage(Runnable pace) {
    pace.run();
    return query(
        session ->
            table.exists(session) ? new KineScan(session).usage(pace) : new StoreUsage(0, 0));
  }

  private <T> T query(SqlSession.Query<T> work) {
    return endpoint.callIn(() -> table.open(names), work);
  }

  private void run(SqlSession.Update work) {
    query(
        session -> {
          work.on(session);
          return true;
        });
  }

  private long revision(SqlSession session) throws SQLException {
    return table.exists(session) ? KineRows.revision(session) : 0;
  }
}
