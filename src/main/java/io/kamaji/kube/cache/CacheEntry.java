package io.kamaji.kube.cache;

import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.function.Supplier;

/** How a {@link Cache} holds one object. */
sealed interface CacheEntry<T> {
  /** Never asks the API server, and may be an {@link Outline}. */
  T inMemory();

  /** Empty only if the API server no longer has it. */
  Optional<T> whole();

  record Whole<T>(Supplier<T> held) implements CacheEntry<T> {
    @Override
    public T inMemory() {
      return held.get();
    }

    @Override
    public Optional<T> whole() {
      return Optional.of(held.get());
    }
  }

  final class Outlined<T> implements CacheEntry<T> {
    private final T outline;
    private final Supplier<Optional<T>> readLive;

    /**
     * Kept until the next garbage collection, since a pass reads an object several times in a row.
     */
    private volatile WeakReference<T> lastRead;

    Outlined(T outline, T object, Supplier<Optional<T>> readLive) {
      this.outline = outline;
      this.readLive = readLive;
      this.lastRead = new WeakReference<>(object);
    }

    @Override
    public T inMemory() {
      return outline;
    }

    @Override
    public Optional<T> whole() {
      T recent = lastRead.get();
      if (recent != null) {
        return Optional.of(recent);
      }
      Optional<T> live = readLive.get();
      live.ifPresent(object -> lastRead = new WeakReference<>(object));
      return live;
    }
  }
}
