package io.kamaji.cli.plugin.backup;

import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.ArchiveListing;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.ListingSpec;
import io.kamaji.api.backup.ListingStatus;
import io.kamaji.cli.plugin.ClusterCommand;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.OutputOption;
import io.kamaji.cli.plugin.TerminalText;
import io.kamaji.cli.plugin.Waiter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "archives",
    description = "Lists this namespace's archives in a BackupLocation, newest first.")
public final class ArchivesCommand extends ClusterCommand {
  private static final String UNKNOWN = "<unknown>";

  @Parameters(
      arity = "0..1",
      paramLabel = "TENANT",
      description = "Only those of this tenant, which need not exist.")
  @Nullable String tenant;

  @Option(
      names = "--location",
      required = true,
      paramLabel = "NAME",
      description = "The BackupLocation to look in.")
  String location;

  @Mixin Waiter waiter;
  @Mixin OutputOption output;

  @Override
  public void run(ManagementCluster cluster) {
    ArchiveListing listing = list(cluster, waiter, location, tenant);
    print(output.write(listing, () -> table(listing.getStatus().archives())));
  }

  /** Creates an ArchiveListing, and returns it once the operator has filled it in. */
  static ArchiveListing list(
      ManagementCluster cluster, Waiter waiter, String location, @Nullable String tenant) {
    if (!waiter.waits()) {
      throw new CommandFailure("--timeout cannot be 0, since the operator makes the list");
    }
    cluster.failIfMissing(BackupLocation.class, location);
    ArchiveListing request = new ArchiveListing();
    request.setSpec(new ListingSpec(location, tenant));
    String created = cluster.createFor("archives", request).getMetadata().getName();
    waiter.await(cluster, () -> progressOf(cluster.require(ArchiveListing.class, created)));
    return cluster.require(ArchiveListing.class, created);
  }

  private static Waiter.Progress progressOf(ArchiveListing listing) {
    ListingStatus status = listing.getStatus();
    if (status == null) {
      return new Waiter.Progress(Waiter.WAITING, false);
    }
    if (status.phase() == ListingStatus.Phase.Failed) {
      throw new CommandFailure("the archives cannot be listed: " + status.message());
    }
    return new Waiter.Progress(status.message(), true);
  }

  private static String table(List<ArchiveEntry> archives) {
    List<String> headings = List.of("ARCHIVE", "TIME", "SIZE", "KEYS", "CLUSTER", "KEY ID");
    return archives.isEmpty()
        ? ""
        : TerminalText.table(headings, archives.stream().map(ArchivesCommand::row));
  }

  private static List<String> row(ArchiveEntry entry) {
    return List.of(
        entry.archive(),
        entry.time(),
        TerminalText.size(entry.bytes()),
        Objects.toString(entry.keys(), UNKNOWN),
        Objects.toString(entry.cluster(), UNKNOWN),
        Objects.toString(entry.keyID(), UNKNOWN));
  }
}
