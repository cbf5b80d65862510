package io.kamaji.controller.backup;

import io.kamaji.kube.Threads;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * Threads for each BackupLocation, so that a frozen server holds up only the work that needs it.
 */
final class Lanes {
  private static final int AT_ONCE = 2;

  private final Map<String, Executor> lanes = new ConcurrentHashMap<>();
  private final String kind;
  private final Locations locations;

  Lanes(String kind, Locations locations) {
    this.kind = kind;
    this.locations = locations;
  }

  /** Work that names no existing location shares one lane, so users cannot add lanes. */
  Executor of(Optional<String> location) {
    return lanes.computeIfAbsent(
        location.filter(name -> locations.cache.find(null, name).isPresent()).orElse(""),
        unused -> Threads.pool(kind, AT_ONCE));
  }
}
