package io.kamaji.datastore.sql;

import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Appends keys to a cleared or a new table, each as if it had just been created. */
final class KineImport implements TenantData.Import {
  private static final int MOST_ROWS = 500;

  /** Even with every byte escaped, a statement of this size fits MySQL's default packet limit. */
  private static final int MOST_BYTES = 1 << 20;

  private static final int MYSQL_DUPLICATE = 1062;

  private final SqlEndpoint endpoint;
  private final KineTable table;
  private final SqlSession session;
  private final StoreNames names;
  private final boolean staged;
  private String tableName = "kine";
  private long lastId;
  private boolean finished;

  /**
   * @param replacingAbove if given, the keys go to a new table, which takes the old one's place
   *     when it is whole, and has only revisions above this one and the old table's
   */
  KineImport(SqlEndpoint endpoint, KineTable table, StoreNames names, OptionalLong replacingAbove)
      throws SQLException {
    this.endpoint = endpoint;
    this.table = table;
    this.names = names;
    staged = replacingAbove.isPresent();
    session = table.open(names);
    session.startingWith(
        () -> {
          table.create(session);
          lastId = Math.max(KineRows.revision(session), replacingAbove.orElse(0));
          if (staged) {
            tableName = table.stage(session);
          }
        });
  }

  @Override
  public void write(List<StoredKey> page) {
    List<StoredKey> rows = new ArrayList<>();
    long bytes = 0;
    for (StoredKey key : page) {
      Optional<String> objection = table.objectionTo(key.name());
      if (objection.isPresent()) {
        throw new StoreException("key " + key.name() + " cannot be stored: " + objection.get());
      }
      if (rows.size() == MOST_ROWS || bytes + key.value().size() > MOST_BYTES) {
        insert(rows);
        rows.clear();
        bytes = 0;
      }
      rows.add(key);
      bytes += key.value().size();
    }
    insert(rows);
  }

  @Override
  public void finish() {
    lastId++;
    endpoint.run(
        () -> {
          if (staged) {
            KineRows.setRevision(session, tableName, lastId);
            table.swap(session, lastId);
          } else {
            table.raiseRevision(session, lastId);
          }
        });
    finished = true;
  }

  @Override
  public void close() {
    session.close();
    if (staged && !finished) {
      endpoint.run(() -> table.discardStaged(names));
    }
  }

  private void insert(List<StoredKey> keys) {
    if (keys.isEmpty()) {
      return;
    }
    List<Object> values = new ArrayList<>();
    for (StoredKey key : keys) {
      lastId++;
      int lease = (int) Math.min(key.secondsLeft(), Integer.MAX_VALUE);
      values.addAll(List.of(lastId, key.name(), lease, key.value().toByteArray()));
    }
    String rows =
        String.join(",", Collections.nCopies(keys.size(), "(?, ?, 1, 0, 0, 0, ?, ?, '')"));
    endpoint.run(
        () -> {
          try {
            session.execute(
                "INSERT INTO " + tableName + KineRows.COLUMNS + " VALUES " + rows,
                values.toArray());
          } catch (SQLException e) {
            if (e.getErrorCode() == MYSQL_DUPLICATE) {
              throw new StoreException(
                  "two keys collide, since MySQL ignores case and trailing spaces in them: "
                      + SqlEndpoint.describe(e));
            }
            throw e;
          }
        });
  }
}
