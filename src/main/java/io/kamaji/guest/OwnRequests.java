package io.kamaji.guest;

import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the operator's requests to the tenants whose use is watched, so that they can be left out.
 */
@Singleton
public final class OwnRequests {
  private final Map<HostPort, AtomicLong> counts = new ConcurrentHashMap<>();

  /** The requests that this server has answered since the first call for it. */
  public long to(HostPort serverName) {
    return counts.computeIfAbsent(serverName, unused -> new AtomicLong()).get();
  }

  public void forget(HostPort serverName) {
    counts.remove(serverName);
  }

  void answered(HostPort serverName) {
    Optional.ofNullable(counts.get(serverName)).ifPresent(AtomicLong::incrementAndGet);
  }
}
