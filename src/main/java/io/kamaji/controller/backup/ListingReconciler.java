package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.ArchiveListing;
import io.kamaji.api.backup.ListingSpec;
import io.kamaji.api.backup.ListingStatus;
import io.kamaji.kube.cache.Cache;
import io.kamaji.model.backup.FormerNamespaces;
import io.kamaji.runtime.Requeue;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Answers an ArchiveListing in one attempt, since somebody is waiting, and later deletes it. */
@Singleton
public final class ListingReconciler
    extends LocationBoundReconciler<ListingStatus, ArchiveListing> {
  private static final int MAX_ARCHIVES = 500;
  private static final Duration LIFETIME = Duration.ofMinutes(10);

  private final KubernetesClient client;
  private final BackupLocations locations;
  private final KeptBackupKeys keptKeys;
  private final Clock clock;

  ListingReconciler(
      Support support,
      KubernetesClient client,
      BackupLocations locations,
      KeptBackupKeys keptKeys,
      Clock clock) {
    super(ArchiveListing.class, ArchiveListing::new, new Cache<>(), support);
    this.client = client;
    this.locations = locations;
    this.keptKeys = keptKeys;
    this.clock = clock;
  }

  @Override
  protected void watch() {}

  @Override
  protected Optional<String> locationOf(ArchiveListing listing) {
    return Optional.of(listing.getSpec().location());
  }

  @Override
  protected Requeue run(JobContext<ListingStatus, ArchiveListing> job) {
    ArchiveListing listing = job.resource();
    if (listing.getStatus() == null) {
      job.report(answer(job, listing.getSpec()));
    } else if (Instant.parse(listing.getMetadata().getCreationTimestamp())
        .plus(LIFETIME)
        .isBefore(clock.instant())) {
      client.resource(listing).delete();
      return Requeue.NONE;
    }
    return Requeue.POLL;
  }

  private ListingStatus answer(JobContext<ListingStatus, ArchiveListing> job, ListingSpec spec) {
    try {
      List<ArchiveEntry> found =
          locations
              .bucket(job.namespace(), spec.location())
              .list(spec.tenant() == null ? "" : spec.tenant() + "/", MAX_ARCHIVES + 1);
      FormerNamespaces predecessor = keptKeys.predecessorOf(job.namespace());
      List<ArchiveEntry> own = found.stream().filter(entry -> !predecessor.wrote(entry)).toList();
      List<ArchiveEntry> shown = own.stream().limit(MAX_ARCHIVES).toList();
      String count =
          found.size() > MAX_ARCHIVES
              ? "These are only the newest " + shown.size() + " archives."
              : "Archives found: " + shown.size() + ".";
      return new ListingStatus(
          ListingStatus.Phase.Completed,
          own.size() == found.size()
              ? count
              : count
                  + " Those of an earlier namespace of this name are left out. "
                  + FormerNamespaces.REMEDY,
          shown);
    } catch (RuntimeException e) {
      return new ListingStatus(ListingStatus.Phase.Failed, job.explain(e).message(), List.of());
    }
  }
}
