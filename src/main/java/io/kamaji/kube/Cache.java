package io.kamaji.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.List;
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
 * The objects of one informer, shared by controllers, webhook and metrics, so never to be mutated.
 * It also shows our own writes before their events arrive, so that a pass never repeats one.
 */
public final class Cache<T extends HasMetadata> implements ItemStore<T> {
  private static final Logger LOG = Logger.getLogger(Cache.class);

  // Listeners take other locks, so they must not run under the informer's.
  private static final Executor NOTIFIER = Threads.pool("cache-events", 1);

  /**
   * Told of each change, with no {@code before} for a new object and no {@code after} for a gone
   * one.
   */
  public record Change<T>(T object, Optional<T> before, Optional<T> after) {}

  private final NavigableMap<String, Supplier<T>> seen = new ConcurrentSkipListMap<>();
  private final NavigableMap<String, T> written = new TreeMap<>();
  private final List<Consumer<Change<T>>> listeners = new CopyOnWriteArrayList<>();
  private final Function<T, Supplier<T>> hold;
  private long newestSeen;

  public Cache() {
    this(object -> () -> object);
  }

  private Cache(Function<T, Supplier<T>> hold) {
    this.hold = hold;
  }

  /** Takes a function that drops, from each arriving object, the parts that nobody reads. */
  public static <T extends HasMetadata> Cache<T> trimming(Consumer<T> trim) {
    return new Cache<>(
        object -> {
          trim.accept(object);
          return () -> object;
        });
  }

  /** For large objects that are only ever read one by one. */
  static <T extends HasMetadata> Cache<T> packing(Class<T> type) {
    return new Cache<>(object -> new Packed<>(type, object));
  }

  public void onChange(Consumer<Change<T>> listener) {
    listeners.add(listener);
  }

  public Optional<T> find(@Nullable String namespace, String name) {
    return newest(key(namespace, name)).map(Supplier::get);
  }

  private synchronized Optional<Supplier<T>> newest(String key) {
    T own = written.get(key);
    return own != null && version(own) > newestSeen
        ? Optional.of(() -> own)
        : Optional.ofNullable(seen.get(key));
  }

  public Stream<T> withNamePrefix(String namespace, String prefix) {
    return withKeyPrefix(key(namespace, prefix));
  }

  /** In the order of their keys, each as {@link #find} gives it. */
  private Stream<T> withKeyPrefix(String from) {
    String to = from + Character.MAX_VALUE;
    NavigableMap<String, Supplier<T>> found = seen.subMap(from, true, to, false);
    synchronized (this) {
      Set<String> own = written.subMap(from, to).keySet();
      if (!own.isEmpty()) {
        NavigableMap<String, Supplier<T>> merged = new TreeMap<>(found);
        own.forEach(key -> newest(key).ifPresent(object -> merged.put(key, object)));
        found = merged;
      }
    }
    return found.values().stream().map(Supplier::get);
  }

  /** Notes what the API server returned, and returns it. */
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
  public synchronized @Nullable T put(String key, T object) {
    object.getMetadata().setManagedFields(null);
    Repeats.share(object.getMetadata());
    newestSeen = Math.max(newestSeen, version(object));
    T before = open(seen.put(key, hold.apply(object)));
    written.computeIfPresent(key, (unused, own) -> version(own) > version(object) ? own : null);
    announce(new Change<>(object, Optional.ofNullable(before), Optional.of(object)));
    return before;
  }

  @Override
  public synchronized @Nullable T remove(String key) {
    written.remove(key);
    T before = open(seen.remove(key));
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
    return open(seen.get(key));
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

  private @Nullable T open(@Nullable Supplier<T> held) {
    return held == null ? null : held.get();
  }

  private static String key(@Nullable String namespace, String name) {
    return namespace == null ? name : namespace + "/" + name;
  }

  private static long version(HasMetadata object) {
    return Long.parseLong(object.getMetadata().getResourceVersion());
  }
}
