package io.kamaji.datastore.sql;

import static java.util.Objects.requireNonNull;

import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.value.StoreUsage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads the live keys of kine's table in pages. */
record KineScan(SqlSession session) {
  private static final int PAGE_KEYS = 1000;
  private static final int PAGE_BYTES = 2 << 20;

  /** The most that MySQL's column holds, which is several times what an API server writes. */
  static final int LARGEST_VALUE = (16 << 20) - 1;

  /** A tenant can alter its table, so kine's own limit on this column proves nothing. */
  private static final int LONGEST_NAME = 8192;

  /** Walks the index on name and id, so that a page costs the same wherever it starts. */
  private static final String LAST_ROWS =
      """
      SELECT k.id, SUBSTR(k.name, 1, %1$d), k.deleted, k.lease, OCTET_LENGTH(k.value)
      FROM (SELECT name, MAX(id) AS id FROM kine WHERE name > ? GROUP BY name ORDER BY name LIMIT %2$d) l
      JOIN kine k ON k.id = l.id ORDER BY l.name, k.id LIMIT %2$d
      """
          .formatted(LONGEST_NAME + 1, PAGE_KEYS);

  /** A key's last row without its value. */
  private record Head(long id, String name, boolean deleted, long lease, long bytes) {
    static Head of(ResultSet row) throws SQLException {
      return new Head(
          row.getLong(1), row.getString(2), row.getInt(3) != 0, row.getLong(4), row.getLong(5));
    }
  }

  private interface Heads {
    void accept(List<Head> live) throws SQLException;
  }

  /** Counts without a snapshot, which would keep the server from freeing old rows meanwhile. */
  StoreUsage usage(Runnable pace) throws SQLException {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    walk(pace, live -> live.forEach(head -> sizes.accept(head.bytes())));
    return new StoreUsage(sizes.getCount(), sizes.getSum());
  }

  long lastingKeys() throws SQLException {
    LongAdder count = new LongAdder();
    walk(() -> {}, live -> count.add(live.stream().filter(head -> head.lease() <= 0).count()));
    return count.sum();
  }

  void export(Consumer<List<StoredKey>> pages) throws SQLException {
    session.inSnapshot(() -> walk(() -> {}, live -> exportInPages(live, pages)));
  }

  private void exportInPages(List<Head> live, Consumer<List<StoredKey>> pages) throws SQLException {
    List<Head> page = new ArrayList<>();
    long bytes = 0;
    for (Head head : live) {
      requireExportable(head);
      if (!page.isEmpty() && bytes + head.bytes() > PAGE_BYTES) {
        pages.accept(withValues(page));
        page.clear();
        bytes = 0;
      }
      page.add(head);
      bytes += head.bytes();
    }
    if (!page.isEmpty()) {
      pages.accept(withValues(page));
    }
  }

  private void walk(Runnable pace, Heads pages) throws SQLException {
    String after = "";
    while (true) {
      pace.run();
      List<Head> heads = session.rows(Head::of, LAST_ROWS, after);
      heads.forEach(KineScan::requireShortName);
      pages.accept(
          heads.stream()
              .filter(head -> !head.deleted() && !KineRows.isKineInternal(head.name()))
              .toList());
      if (heads.isEmpty()) {
        return;
      }
      after = heads.get(heads.size() - 1).name();
    }
  }

  /** Rows hold a lease's length but not its start, so a key gets the whole length, as in kine. */
  private List<StoredKey> withValues(List<Head> page) throws SQLException {
    String rows =
        page.stream()
            .map(head -> Long.toString(head.id()))
            .collect(Collectors.joining(",", " FROM kine WHERE id IN (", ")"));
    // The page's size assumes one row for each id, and a tenant can drop the primary key.
    if (session.finds("SELECT id" + rows + " GROUP BY id HAVING COUNT(*) > 1")) {
      throw new StoreException("the table has several rows for one revision");
    }
    Map<Long, Head> byId = page.stream().collect(Collectors.toMap(Head::id, head -> head));
    return session.rows(
        row -> {
          Head head = requireNonNull(byId.get(row.getLong(1)));
          return new StoredKey(head.name(), KineRows.value(row, 2), Math.max(0, head.lease()));
        },
        "SELECT id, value" + rows);
  }

  private static void requireShortName(Head head) {
    if (head.name().length() > LONGEST_NAME) {
      throw new StoreException(
          "the key at revision %d has more than %d characters".formatted(head.id(), LONGEST_NAME));
    }
  }

  private static void requireExportable(Head head) {
    if (!head.name().startsWith(StoredKey.PREFIX)) {
      throw new StoreException(
          "the table has keys outside "
              + StoredKey.PREFIX
              + ", which a copy would lose; does the API server have its own --etcd-prefix?");
    }
    if (head.bytes() > LARGEST_VALUE) {
      throw new StoreException("the value at revision " + head.id() + " has 16 MiB or more");
    }
  }
}
