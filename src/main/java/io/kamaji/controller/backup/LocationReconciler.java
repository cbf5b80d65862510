package io.kamaji.controller.backup;

import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.LocationStatus;
import io.kamaji.backup.BucketException;
import io.kamaji.backup.S3Location;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.runtime.WorkQueue.Next;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Probes a BackupLocation, and says in its status whether its credentials work. */
@Singleton
final class LocationReconciler {
  /** Requests cost money, so a client that has worked is believed for this long. */
  private static final Duration TRUSTED = Duration.ofMinutes(5);

  private final Map<S3Location, Instant> working = new ConcurrentHashMap<>();
  private final BackupLocations locations;
  private final Clock clock;

  LocationReconciler(BackupLocations locations, Clock clock) {
    this.locations = locations;
    this.clock = clock;
  }

  Next run(JobContext<LocationStatus, BackupLocation> job) {
    BackupLocation location = job.resource();
    Verdict verdict;
    try {
      verdict = probe(locations.connect(location.getMetadata().getName(), location.getSpec().s3()));
    } catch (RuntimeException e) {
      verdict = Verdict.no("Unusable", job.setback(e).message());
    }
    job.report(
        new LocationStatus(
            List.of(
                new Conditions(
                        location.statusOrEmpty().conditions(),
                        location.getMetadata().getGeneration(),
                        clock.instant())
                    .of(Stage.READY, verdict))));
    return verdict.holds() ? Next.POLL : Next.RETRY;
  }

  private Verdict probe(S3Location s3) {
    working.values().removeIf(time -> time.plus(TRUSTED).isBefore(clock.instant()));
    if (!working.containsKey(s3)) {
      s3.requireReadable();
      try {
        s3.requireWritable();
      } catch (BucketException e) {
        return Verdict.no("ReadOnly", "It can be listed, but " + e.getMessage() + ".");
      }
      working.put(s3, clock.instant());
    }
    return Verdict.yes("Usable", "The credentials can list the bucket and write to it.");
  }
}
