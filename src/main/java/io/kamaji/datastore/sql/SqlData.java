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
    return endpoint.reporting(
        () -> {
          Optional<SqlSession> login = accounts.asTenant(names, password);
          if (login.isEmpty()) {
            return false;
          }
          try (SqlSession tenant = login.get()) {
            tenant.execute("INSERT INTO kine (name) SELECT name FROM kine WHERE 1 = 0");
            return true;
          } catch (SQLException e) {
            // MySQL looks at the rights first, and a fence on PostgreSQL makes the table.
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
    return endpoint.reporting(
        () -> {
          try (SqlSession session = table.open(names)) {
            return revision(session);
          }
        });
  }

  @Override
  public long writesToReach(long revision) {
    return revision > revision() ? 1 : 0;
  }

  @Override
  public void raiseRevision(long revision) {
    endpoint.run(
        () -> {
          try (SqlSession session = table.open(names)) {
            if (revision > revision(session)) {
              table.create(session);
              table.widen(session);
              session.inTransaction(
                  () -> {
                    KineRows.standAt(session, "kine", revision);
                    table.continueAfter(session, revision);
                  });
            }
          }
        });
  }

  @Override
  public void export(Consumer<List<StoredKey>> pages) {
    endpoint.run(
        () -> {
          try (SqlSession session = table.open(names)) {
            if (table.exists(session)) {
              new KineScan(session).export(pages);
            }
          }
        });
  }

  @Override
  public long lastingKeys() {
    return endpoint.reporting(
        () -> {
          try (SqlSession session = table.open(names)) {
            return table.exists(session) ? new KineScan(session).lastingKeys() : 0;
          }
        });
  }

  /** A new table is quick whatever the old one's size, and has 64-bit ids whatever its age. */
  @Override
  public void clear() {
    endpoint.run(
        () -> {
          try (SqlSession session = table.open(names)) {
            table.replace(session, Math.max(1, revision(session)));
          }
        });
  }

  @Override
  public Optional<String> objectionTo(StoredKey key) {
    return table.objectionTo(key.name());
  }

  @Override
  public Import startImport() {
    return endpoint.reporting(() -> new KineImport(endpoint, table, names, OptionalLong.empty()));
  }

  @Override
  public Optional<Import> startAtomicReplacement(long revision) {
    return Optional.of(
        endpoint.reporting(
            () -> new KineImport(endpoint, table, names, OptionalLong.of(revision))));
  }

  @Override
  public String collationKey(String name) {
    return table.collationKey(name);
  }

  /** No query tells how full the disk is, so a replacement keeps the old table until its end. */
  @Override
  public Optional<String> objectionTo(Footprint footprint, long revision) {
    long largest =
        endpoint.reporting(
            () -> {
              try (SqlSession admin = accounts.asAdmin()) {
                return table.largestRow(admin);
              }
            });
    return footprint.largestBytes() > largest
        ? Optional.of(
            "key %s has %d bytes, and the server takes at most %d"
                .formatted(footprint.largestKey(), footprint.largestBytes(), largest))
        : Optional.empty();
  }

  @Override
  public void create(String name, ByteString value) {
    endpoint.run(
        () -> {
          try (SqlSession session = table.open(names)) {
            if (KineRows.find(session, name).isEmpty()) {
              KineRows.create(session, name, value);
            }
          }
        });
  }

  @Override
  public Optional<ByteString> find(String name) {
    return endpoint.reporting(
        () -> {
          try (SqlSession session = table.open(names)) {
            return table.exists(session) ? KineRows.find(session, name) : Optional.empty();
          }
        });
  }

  @Override
  public StoreUsage usage(Runnable pace) {
    pace.run();
    return endpoint.reporting(
        () -> {
          try (SqlSession session = table.open(names)) {
            return table.exists(session) ? new KineScan(session).usage(pace) : new StoreUsage(0, 0);
          }
        });
  }

  private long revision(SqlSession session) throws SQLException {
    return table.exists(session) ? KineRows.revision(session) : 0;
  }
}
