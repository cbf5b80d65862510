package io.kamaji.datastore;

import io.kamaji.api.StoreUsage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** One tenant's live keys, in a form that every driver reads and writes. */
public interface TenantData {
  /**
   * Makes the store refuse the tenant's writes, and returns once none is in flight. Reads go on.
   */
  void fence();

  /** Tries a write as the tenant, which changes nothing even if it is let through. */
  boolean acceptsWrites(String password);

  /** No resourceVersion that the tenant has seen from this store is higher. */
  long revision();

  /** How many writes {@link #raiseRevision} would take. */
  long writesToReach(long revision);

  /** Makes the store's revision at least this, and shows the tenant no new key. */
  void raiseRevision(long revision);

  /** Hands over the keys as of one revision, a page at a time, so that memory stays bounded. */
  void export(Consumer<List<StoredKey>> pages);

  /** How many keys never expire. It reads no values where the store allows that. */
  default long lastingKeys() {
    LongAdder count = new LongAdder();
    export(page -> count.add(page.stream().filter(key -> key.secondsLeft() == 0).count()));
    return count.sum();
  }

  /** Deletes every key, without lowering the revision. Nothing may be serving from the schema. */
  void clear();

  /** Why an import would refuse this key. The schema need not exist. */
  Optional<String> objectionTo(StoredKey key);

  /** Starts writing into a schema that was cleared. Nothing may be serving from it. */
  Import startImport();

  /**
   * Counts the live keys, calling {@code pace} before each request so that it can slow the scan.
   */
  StoreUsage usage(Runnable pace);

  /** Each key gets a revision above the store's present one. */
  interface Import extends AutoCloseable {
    void write(List<StoredKey> page);

    /** Once this returns, every key is stored and a server can start on them. */
    void finish();

    @Override
    void close();
  }
}
