package io.kamaji.datastore;

import com.google.protobuf.ByteString;
import io.kamaji.value.StoreUsage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** One tenant's live keys, in a form that every driver reads and writes. */
public interface TenantData {
  /** Makes the store refuse the tenant's writes, but not its reads. Waits for writes in flight. */
  void fence();

  /** Tries a write as the tenant, which changes nothing even if it is let through. */
  boolean acceptsWrites(String password);

  /** The store's revision. No resourceVersion that the tenant has seen from it is higher. */
  long revision();

  /**
   * A value that changes when the store loses everything, and so starts its revisions again. Only
   * etcd has one, since only its revision outlives a tenant's schema.
   */
  default Optional<String> epoch() {
    return Optional.empty();
  }

  /** How many writes {@link #raiseRevision} would take. */
  long writesToReach(long revision);

  /** Makes the store's revision at least this, and shows the tenant no new key. */
  void raiseRevision(long revision);

  /** Hands over the keys as of one revision, a page at a time, so that memory stays bounded. */
  void export(Consumer<List<StoredKey>> pages);

  /** The value of one live key. */
  Optional<ByteString> find(String name);

  /** Adds a key that never expires, unless one has its name. The schema may be serving. */
  void create(String name, ByteString value);

  /** Deletes the keys whose time is up, where neither the store nor kine would. */
  default void removeExpired(Runnable pace) {}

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

  /** A form of the name that is equal for two names which the store cannot tell apart. */
  default String collationKey(String name) {
    return name;
  }

  /** The bytes that this key counts towards the store's limits. */
  default long sizeOf(StoredKey key) {
    return (long) key.name().length() + key.value().size();
  }

  /**
   * Why the store has no room to replace the schema's keys with this much, and to raise its
   * revision to this one. The schema need not exist.
   */
  Optional<String> objectionTo(Footprint footprint, long revision);

  /**
   * Starts an import whose keys replace the schema's in one step, when it finishes, at revisions
   * above this one. Empty if the store has no such step. Nothing may be serving from the schema.
   */
  default Optional<Import> startAtomicReplacement(long revision) {
    return Optional.empty();
  }

  /** Starts writing into a schema that was cleared. Nothing may be serving from it. */
  Import startImport();

  /** Counts the live keys. It calls {@code pace} before each request, which may slow it down. */
  StoreUsage usage(Runnable pace);

  /** A write of many keys, each of which gets a revision above the store's present one. */
  interface Import extends AutoCloseable {
    void write(List<StoredKey> page);

    /** Once this returns, every key is stored and a server can start on them. */
    default void finish() {}

    @Override
    default void close() {}
  }
}
