package io.kamaji.controller.backup;

import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.LocationStatus;
import io.kamaji.backup.BucketException;
import io.kamaji.backup.S3Location;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.runtime.Requeue;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Probes a BackupLocation, and says in its status whether its credentials work. */
@Singleton
public final class LocationReconciler
    extends LocationBoundReconciler<LocationStatus, BackupLocation> {
  /** S3 requests cost money, so credentials that have worked are not probed again for this long. */
  private static final Duration PROBE_INTERVAL = Duration.ofMinutes(5);

  private final Map<S3Location, Instant> lastSuccess = new ConcurrentHashMap<>();
  private final BackupLocations locations;
  private final Clock clock;

  LocationReconciler(Support support, BackupLocations locations, Clock clock) {
    super(BackupLocation.class, BackupLocation::new, locations.cache, support);
    this.locations = locations;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    // The cache also shows a deletion that happened while the watch was down.
    locations.cache.onChange(
        change -> {
          if (change.after().isEmpty()) {
            locations.forgetClient(change.object().getMetadata().getName());
          }
        });
  }

  @Override
  protected Optional<String> locationOf(BackupLocation location) {
    return Optional.of(location.getMetadata().getName());
  }

  @Override
  protected Requeue run(JobContext<LocationStatus, BackupLocation> job) {
    BackupLocation location = job.resource();
    Verdict verdict;
    try {
      verdict = probe(locations.connect(location.getMetadata().getName(), location.getSpec().s3()));
    } catch (RuntimeException e) {
      verdict = Verdict.no("Unusable", job.explain(e).message());
    }
    Long generation = location.getMetadata().getGeneration();
    Conditions conditions =
        new Conditions(location.statusOrEmpty().conditions(), generation, clock.instant());
    job.report(new LocationStatus(List.of(conditions.of(Stage.READY, verdict))));
    return verdict.holds() ? Requeue.POLL : Requeue.BACKOFF;
  }

  private Verdict probe(S3Location s3) {
    lastSuccess.values().removeIf(time -> time.plus(PROBE_INTERVAL).isBefore(clock.instant()));
    if (!lastSuccess.containsKey(s3)) {
      s3.requireReadable();
      try {
        s3.requireWritable();
      } catch (BucketException e) {
        return Verdict.no("ReadOnly", "It can be listed, but " + e.getMessage() + ".");
      }
      lastSuccess.put(s3, clock.instant());
    }
    return Verdict.yes("Usable", "The credentials can list the bucket and write to it.");
  }
}
