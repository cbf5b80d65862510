package io.kamaji.kube.cache;

import io.kamaji.json.Json;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;

/** An object held as JSON text, which takes a fraction of the memory of a parsed Deployment. */
final class Packed<T> implements Supplier<T> {
  private final Class<T> type;
  private final String json;

  /**
   * Kept until the next garbage collection, since a pass reads an object several times in a row.
   */
  private volatile WeakReference<T> unpacked;

  Packed(Class<T> type, T object) {
    this.type = type;
    this.json = Json.write(object);
    this.unpacked = new WeakReference<>(object);
  }

  @Override
  public T get() {
    T object = unpacked.get();
    if (object == null) {
      object = unpack();
      unpacked = new WeakReference<>(object);
    }
    return object;
  }

  T unpack() {
    return Json.readOwn(json, type);
  }
}
