package io.kamaji.cli.plugin;

import io.kamaji.api.DataStore;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.RestoreSpec;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.model.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "restore",
    description =
        "Checks an archive, then puts it into a tenant, which is created if it does not exist.")
public final class RestoreCommand extends TenantCommand {
  @Option(names = "--backup", paramLabel = "NAME", description = "The TenantBackup to restore.")
  @Nullable String backup;

  @Option(
      names = "--location",
      paramLabel = "NAME",
      description = "The BackupLocation of --archive.")
  @Nullable String location;

  @Option(
      names = "--archive",
      paramLabel = "TENANT/NAME",
      description = "An archive whose TenantBackup is gone.")
  @Nullable String archive;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "An archive on this machine.")
  @Nullable Path file;

  @Option(
      names = "--datastore",
      paramLabel = "DATASTORE",
      description = "For a tenant that is created. Defaults to the archive's.")
  @Nullable String dataStore;

  @Option(names = "--overwrite", description = "Needed if the tenant exists: its data is replaced.")
  boolean overwrite;

  @Option(
      names = "--new-pki",
      description = "Leaves out the archive's CAs and service-account key.")
  boolean newPki;

  @Option(
      names = "--accept-watcher-restart",
      description = "Goes on even if the store's revision cannot be raised far enough.")
  boolean acceptWatcherRestart;

  @Mixin KeyOptions key;
  @Mixin Follower follower;
  @Mixin OutputOption output;

  private String deliveredAt = "";

  @Override
  void run(Management cluster) {
    check();
    if (!overwrite && cluster.find(TenantControlPlane.class, name).isPresent()) {
      throw new CommandFailure(
          "tenant " + name + " exists. To replace its data with the archive's, add --overwrite");
    }
    Optional.ofNullable(backup)
        .ifPresent(given -> cluster.refuseIfMissing(TenantBackup.class, given));
    Optional.ofNullable(location)
        .ifPresent(given -> cluster.refuseIfMissing(BackupLocation.class, given));
    Optional.ofNullable(dataStore)
        .ifPresent(given -> cluster.refuseIfMissing(DataStore.class, given));
    Courier courier = new Courier(cluster, follower::timeLeft);
    TenantRestore order = new TenantRestore();
    order.setSpec(
        new RestoreSpec(
            name,
            key.reference(cluster),
            backup,
            location,
            archive,
            file == null ? null : courier.ticket(),
            dataStore,
            overwrite,
            newPki,
            acceptWatcherRestart));
    String created = cluster.createFor(name, order).getMetadata().getName();
    say("Created TenantRestore " + created + ".");
    follower.follow(cluster, () -> look(cluster.require(TenantRestore.class, created), courier));
    print(
        output.write(
            cluster.require(TenantRestore.class, created), () -> "tenantrestore/" + created));
  }

  private void check() {
    if (Stream.of(backup, archive, file).filter(Objects::nonNull).count() != 1
        || (location == null) != (archive == null)) {
      throw new CommandFailure("give either --backup, or --location and --archive, or --file");
    }
    if (file != null && !follower.waits()) {
      throw new CommandFailure(
          "--file cannot go with --timeout=0, since this command sends the file");
    }
    if (file != null && !(Files.isRegularFile(file) && Files.isReadable(file))) {
      throw new CommandFailure(file + " is not a readable file");
    }
  }

  private Follower.Sight look(TenantRestore restore, Courier courier) {
    RestoreStatus status = restore.statusOrEmpty();
    if (status.phase() == RestoreStatus.Phase.Failed) {
      throw new CommandFailure("the restore failed: " + status.message());
    }
    String path = status.filePath();
    // An operator that has restarted asks for the file again.
    if (file != null
        && path != null
        && !deliveredAt.equals(restore.getMetadata().getResourceVersion())) {
      Optional<String> fault = courier.send(file, path);
      if (fault.isEmpty()) {
        deliveredAt = restore.getMetadata().getResourceVersion();
      }
      return new Follower.Sight(
          fault.map(cause -> "Sending the file again: " + cause).orElse("Sent " + file + "."),
          false);
    }
    return new Follower.Sight(
        status.phase() + ": " + Text.given(status.message()).orElse("Waiting for the operator."),
        status.phase().isOver());
  }
}
