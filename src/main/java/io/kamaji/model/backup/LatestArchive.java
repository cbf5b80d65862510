package io.kamaji.model.backup;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.backup.ArchiveEntry;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Chooses a tenant's newest archive. A tenant that was deleted and applied again is another, empty
 * cluster of the same name, and its archives are the newest: so a doubt is left to the user.
 */
public final class LatestArchive {
  private LatestArchive() {}

  /** Throws {@link Refused} if there is none, or if they may hold different clusters. */
  public static ArchiveEntry of(List<ArchiveEntry> newestFirst, Optional<String> cluster) {
    List<ArchiveEntry> wanted =
        newestFirst.stream()
            .filter(entry -> cluster.map(id -> id.equals(entry.cluster())).orElse(true))
            .toList();
    if (wanted.isEmpty()) {
      throw new Refused(
          "there is no archive of this tenant"
              + cluster.map(id -> " with cluster " + id).orElse(""));
    }
    Map<String, ArchiveEntry> newestOfEach = new LinkedHashMap<>();
    wanted.stream()
        .filter(entry -> entry.cluster() != null)
        .forEach(entry -> newestOfEach.putIfAbsent(clusterOf(entry), entry));
    if (newestOfEach.size() > 1) {
      throw doubt("the archives of this name hold more than one cluster", newestOfEach.values());
    }
    ArchiveEntry newest = wanted.get(0);
    // Version 1 does not name its cluster, so only sizes can betray an empty successor.
    Optional<ArchiveEntry> larger =
        wanted.stream()
            .filter(entry -> entry.cluster() == null && entry.bytes() > 2 * newest.bytes())
            .findFirst();
    if (larger.isPresent()) {
      throw doubt(
          "the newest archive is much smaller than an older one, and may hold another cluster",
          List.of(newest, larger.get()));
    }
    return newest;
  }

  private static Refused doubt(String cause, Collection<ArchiveEntry> candidates) {
    return new Refused(
        candidates.stream()
            .map(
                entry ->
                    "%s (cluster %s, %s, %d bytes)"
                        .formatted(entry.archive(), clusterOf(entry), entry.time(), entry.bytes()))
            .collect(
                Collectors.joining("; ", cause + ". Choose with --cluster or --archive: ", "")));
  }

  private static String clusterOf(ArchiveEntry entry) {
    return requireNonNullElse(entry.cluster(), "unknown");
  }
}
