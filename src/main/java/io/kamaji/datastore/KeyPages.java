package io.kamaji.datastore;

import java.util.List;
import java.util.function.Consumer;

/** Keys that can be read any number of times, a page at a time. */
public interface KeyPages {
  void read(Consumer<List<StoredKey>> pages);
}
