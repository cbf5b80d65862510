package io.kamaji.kube.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.kamaji.json.Json;
import io.kamaji.kube.Threads;
import io.kamaji.limit.ByteBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one informer. Controllers, webhook and metrics share them, so they must never be
 * mutated. The cache also shows the operator's own writes before their events arrive, so that a
 * pass never repeats a write.
 *
 * <p>Anyone with a namespace can create objects, so the cache holds only an {@link Outline} of one
 * that is too large or exceeds its namespace's share of the memory. {@link #find} then reads it
 * from the API server. Streams and listeners get the outline, so find an object again before acting
 * on its content.
 */
public final class Cache<T extends HasMetadata> implements ItemStore<T> {
  private static final Logger LOG = Logger.getLogger(Cache.class);

  // Listeners take other locks, so they must not run under the informer's.
  private static final Executor NOTIFIER = Threads.pool("cache-events", 1);

  /**
   * The largest {@link Json#weight} that is cached whole. Any spec that admission accepts fits, and
   * so does its Deployment.
   */
  private static final long MAX_WEIGHT = 512 << 10;

  private static final ByteBudget HALF_THE_HEAP =
      new ByteBudget(() -> Runtime.getRuntime().maxMemory() / 2);

  /**
   * What a listener is told. A new object has no {@code before}, and a deleted one no {@code
   * after}.
   */
  public record Change<T>(T object, Optional<T> before, Optional<T> after) {
    /** Whether the object is new or gone, or this part of it differs. */
    public boolean alters(Function<T, ?> part) {
      return !before.map(part).equals(after.map(part));
    }
  }

  /** Reads one object from the API server, by namespace and name. */
  interface LiveReader<T> {
    Optional<T> read(String namespace, String name);
  }

  /** The bytes that an entry has drawn from its namespace's share. */
  private record Charge(String namespace, long bytes) {}

  private final NavigableMap<String, CacheEntry<T>> seen = new ConcurrentSkipListMap<>();
  private final Map<String, Charge> charges = new HashMap<>();
  private final NavigableMap<String, T> written = new TreeMap<>();
  private final List<Consumer<Change<T>>> listeners = new CopyOnWriteArrayList<>();
  private final Consumer<T> trim;
  private final Function<T, Supplier<T>> holder;
  private final ByteBudget budget;
  private volatile @Nullable LiveReader<T> live;
  private long newestSeen;

  public Cache() {
    this(HALF_THE_HEAP);
  }

  public Cache(ByteBudget budget) {
    this(object -> {}, object -> () -> object, budget);
  }

  private Cache(Consumer<T> trim, Function<T, Supplier<T>> holder, ByteBudget budget) {
    this.trim = trim;
    this.holder = holder;
    this.budget = budget;
  }

  /**
   * A cache that applies {@code trim} to each arriving object, to drop the parts that nobody reads.
   */
  public static <T extends HasMetadata> Cache<T> trimming(Consumer<T> trim) {
    return new Cache<>(trim, object -> () -> object, HALF_THE_HEAP);
  }

  /** A cache that holds its objects as JSON. It suits large objects that are read one at a time. */
  public static <T extends HasMetadata> Cache<T> packing(Class<T> type) {
    return new Cache<>(object -> {}, object -> new Packed<>(type, object), HALF_THE_HEAP);
  }

  /** Until this is called, every object is held whole. */
  void readLargeObjectsWith(LiveReader<T> reader) {
    live = reader;
  }

  /** Returns all bytes to the budget. Called when the informer has stopped. */
  synchronized void releaseBudget() {
    List.copyOf(charges.keySet()).forEach(this::release);
  }

  public void onChange(Consumer<Change<T>> listener) {
    listeners.add(listener);
  }

  /** Returns the whole object, which may take a request to the API server. */
  public Optional<T> find(@Nullable String namespace, String name) {
    return newest(key(namespace, name)).flatMap(CacheEntry::whole);
  }

  /** The object that has this one's namespace and name. It may be of another kind. */
  public Optional<T> findNamesake(HasMetadata object) {
    return find(object.getMetadata().getNamespace(), object.getMetadata().getName());
  }

  private synchronized Optional<CacheEntry<T>> newest(String key) {
    T own = written.get(key);
    return own != null && version(own) > newestSeen
        ? Optional.of(new CacheEntry.Whole<>(() -> own))
        : Optional.ofNullable(seen.get(key));
  }

  public Stream<T> withNamePrefix(String namespace, String prefix) {
    return withKeyPrefix(key(namespace, prefix));
  }

  /** In the order of their keys, and with our own writes. */
  private Stream<T> withKeyPrefix(String from) {
    String to = from + Character.MAX_VALUE;
    NavigableMap<String, CacheEntry<T>> found = seen.subMap(from, true, to, false);
    synchronized (this) {
      Set<String> own = written.subMap(from, to).keySet();
      if (!own.isEmpty()) {
        NavigableMap<String, CacheEntry<T>> merged = new TreeMap<>(found);
        own.forEach(key -> newest(key).ifPresent(object -> merged.put(key, object)));
        found = merged;
      }
    }
    return found.values().stream().map(CacheEntry::inMemory);
  }

  /**
   * Records the result of a write, so that readers see it before its event arrives. Returns the
   * same object.
   */
  public synchronized T remember(T object) {
    written.values().removeIf(own -> version(own) <= newestSeen);
    // Once the watch has passed this version, the object may already be changed or gone.
    if (version(object) > newestSeen) {
      object.getMetadata().setManagedFields(null);
      written.put(getKey(object), object);
    }
    return object;
  }

  @Override
  public @Nullable T put(String key, T object) {
    trimmed(object);
    // Done outside the lock, which readers need, since it walks the whole object.
    CacheEntry<T> entry = entryFor(key, object);
    // Listeners get a packed object in the form in which it arrived, which saves unpacking it.
    T after = entry instanceof CacheEntry.Whole ? object : entry.inMemory();
    synchronized (this) {
      newestSeen = Math.max(newestSeen, version(object));
      T before = inMemory(seen.put(key, entry));
      written.computeIfPresent(key, (unused, own) -> version(own) > version(object) ? own : null);
      announce(new Change<>(after, Optional.ofNullable(before), Optional.of(after)));
      return before;
    }
  }

  private T trimmed(T object) {
    object.getMetadata().setManagedFields(null);
    trim.accept(object);
    return object;
  }

  private CacheEntry<T> entryFor(String key, T object) {
    LiveReader<T> reader = live;
    String namespace = object.getMetadata().getNamespace();
    String name = object.getMetadata().getName();
    // Cluster-scoped objects are not limited, since only administrators can create them.
    if (reader != null && namespace != null && !charge(key, namespace, Json.weight(object))) {
      Optional<T> outline = Outline.of(object);
      if (outline.isPresent()) {
        MetadataInterner.share(outline.get().getMetadata());
        return new CacheEntry.Outlined<>(
            outline.get(), object, () -> reader.read(namespace, name).map(this::trimmed));
      }
    }
    MetadataInterner.share(object.getMetadata());
    return new CacheEntry.Whole<>(holder.apply(object));
  }

  private synchronized boolean charge(String key, String namespace, long weight) {
    release(key);
    boolean fits = weight <= MAX_WEIGHT && budget.take(namespace, weight);
    if (fits) {
      charges.put(key, new Charge(namespace, weight));
    }
    return fits;
  }

  private void release(String key) {
    Charge charge = charges.remove(key);
    if (charge != null) {
      budget.release(charge.namespace(), charge.bytes());
    }
  }

  @Override
  public synchronized @Nullable T remove(String key) {
    release(key);
    written.remove(key);
    T before = inMemory(seen.remove(key));
    if (before != null) {
      announce(new Change<>(before, Optional.of(before), Optional.empty()));
    }
    return before;
  }

  @Override
  public String getKey(T object) {
    return key(object.getMetadata().getNamespace(), object.getMetadata().getName());
  }

  @Override
  public @Nullable T get(String key) {
    return inMemory(seen.get(key));
  }

  @Override
  public Stream<String> keySet() {
    return seen.keySet().stream();
  }

  @Override
  public Stream<T> values() {
    return withKeyPrefix("");
  }

  @Override
  public int size() {
    return seen.size();
  }

  private void announce(Change<T> change) {
    for (Consumer<Change<T>> listener : listeners) {
      NOTIFIER.execute(
          () -> {
            try {
              listener.accept(change);
            } catch (RuntimeException e) {
              LOG.errorf(
                  e,
                  "cannot handle a change of %s %s",
                  change.object().getKind(),
                  getKey(change.object()));
            }
          });
    }
  }

  private @Nullable T inMemory(@Nullable CacheEntry<T> entry) {
    return entry == null ? null : entry.inMemory();
  }

  private static String key(@Nullable String namespace, String name) {
    return namespace == null ? name : namespace + "/" + name;
  }

  private static long version(HasMetadata object) {
    return Long.parseLong(object.getMetadata().getResourceVersion());
  }
}
