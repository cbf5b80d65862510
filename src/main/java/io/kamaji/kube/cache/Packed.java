package io.kamaji.kube.cache;

import io.kamaji.json.Json;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;

/** An object held as its JSON, which for a Deployment is a small part of its size. */
final class Packed<T> implements Supplier<T> {
  private final Class<T> type;
  private final String json;

  /** A pass asks several times in a row. */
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
