package io.kamaji.pki;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * A small least-recently-used cache of the results of a pure function. A pass reads the same
 * certificates many times, and parsing one costs far more than a lookup.
 */
public final class Memo<K, V> {
  private static final int SIZE = 128;

  /** Far above a normal certificate or kubeconfig, which a user could pad to a megabyte. */
  private static final int LONGEST_KEY = 32 << 10;

  private final Function<K, V> function;
  private final ToIntFunction<K> length;
  private final Map<K, V> results = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  /** The results are shared, so they must be immutable. */
  public Memo(Function<K, V> function) {
    this(function, key -> 0);
  }

  /** For keys that users control: a key whose {@code length} is excessive is not cached. */
  public Memo(Function<K, V> function, ToIntFunction<K> length) {
    this.function = function;
    this.length = length;
  }

  public V of(K key) {
    if (length.applyAsInt(key) > LONGEST_KEY) {
      return function.apply(key);
    }
    synchronized (results) {
      V known = results.get(key);
      if (known != null) {
        return known;
      }
    }
    V result = function.apply(key);
    synchronized (results) {
      results.put(key, result);
      if (results.size() > SIZE) {
        results.remove(results.keySet().iterator().next());
      }
    }
    return result;
  }
}
