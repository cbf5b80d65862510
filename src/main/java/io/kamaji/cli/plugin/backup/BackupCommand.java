package io.kamaji.cli.plugin.backup;

import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.OutputOption;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.TerminalText;
import io.kamaji.cli.plugin.Waiter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backup",
    description = "Writes a tenant's data, keys and spec to an encrypted archive.")
public final class BackupCommand extends TenantCommand {
  @Option(
      names = "--location",
      paramLabel = "NAME",
      description = "The BackupLocation to write to.")
  @Nullable String location;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A new file to write to instead.")
  @Nullable Path file;

  @Mixin KeyOptions key;
  @Mixin Waiter waiter;
  @Mixin OutputOption output;

  private @Nullable BackupStatus fetched;

  @Override
  public void run(ManagementCluster cluster) {
    checkFlags();
    cluster.tenant(name);
    ArchiveTransferClient transfer = new ArchiveTransferClient(cluster, waiter::timeLeft);
    TenantBackup request = new TenantBackup();
    request.setSpec(
        new BackupSpec(
            name, key.reference(cluster), location, file == null ? null : transfer.ticket()));
    if (location != null) {
      cluster.failIfMissing(BackupLocation.class, location);
    }
    String created = cluster.createFor(name, request).getMetadata().getName();
    say("Created TenantBackup " + created + ".");
    waiter.await(cluster, () -> progressOf(cluster.require(TenantBackup.class, created), transfer));
    print(
        output.write(
            cluster.require(TenantBackup.class, created), () -> "tenantbackup/" + created));
  }

  private void checkFlags() {
    if ((location == null) == (file == null)) {
      throw new CommandFailure("give either --location or --file");
    }
    if (file == null) {
      return;
    }
    if (!waiter.waits()) {
      throw new CommandFailure(
          "--file cannot go with --timeout=0, since this command receives the file");
    }
    if (Files.exists(file)) {
      throw new CommandFailure(file + " exists, and a backup replaces nothing");
    }
    if (!Files.isWritable(file.toAbsolutePath().resolveSibling("."))) {
      throw new CommandFailure("the directory of " + file + " is missing or not writable");
    }
  }

  private Waiter.Progress progressOf(TenantBackup backup, ArchiveTransferClient transfer) {
    BackupStatus status = backup.getStatus();
    if (status == null) {
      return new Waiter.Progress(Waiter.WAITING, false);
    }
    if (status.phase() == BackupStatus.Phase.Failed) {
      throw new CommandFailure("the backup failed: " + status.message());
    }
    String path = status.filePath();
    if (file != null && fetched == null && status.phase().isOver()) {
      throw new CommandFailure("the archive was sent but did not arrive whole; back up again");
    }
    // An operator that has restarted offers a new archive, and waits until that one is fetched.
    if (file != null && path != null && !status.equals(fetched)) {
      Optional<String> fault = transfer.fetch(path, status.bytes(), file);
      if (fault.isEmpty()) {
        fetched = status;
      }
      return new Waiter.Progress(
          fault
              .map(cause -> "Fetching the file again: " + cause)
              .orElse("Wrote " + TerminalText.size(status.bytes()) + " to " + file + "."),
          false);
    }
    return new Waiter.Progress(status.phase() + ": " + status.message(), status.phase().isOver());
  }
}
