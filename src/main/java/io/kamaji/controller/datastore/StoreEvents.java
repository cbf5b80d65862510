package io.kamaji.controller.datastore;

import io.kamaji.model.condition.Verdict;

/** Records Events about one DataStore. */
interface StoreEvents {

  /** A verdict that does not hold makes a warning. */
  void record(Verdict verdict);
}
