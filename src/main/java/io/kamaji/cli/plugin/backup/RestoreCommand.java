package io.kamaji.cli.plugin.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Booleans;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.ArchiveListing;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.backup.RestoreSpec;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.OutputOption;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.json.Json;
import io.kamaji.model.backup.LatestArchive;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.condition.Text;
import java.nio.file.Files;
import java.nio.file.Path;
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
      description = "The BackupLocation of --archive or --latest.")
  @Nullable String location;

  @Option(
      names = "--archive",
      paramLabel = "TENANT/NAME",
      description = "An archive whose TenantBackup is gone.")
  @Nullable String archive;

  @Option(names = "--latest", description = "The newest archive of this tenant in --location.")
  boolean latest;

  @Option(
      names = "--cluster",
      paramLabel = "ID",
      description = "For --latest, if the archives of this name hold more than one cluster.")
  @Nullable String clusterId;

  @Option(
      names = "--from-namespace",
      paramLabel = "NAMESPACE",
      description =
          "Makes a copy from there. --key-secret, --backup and --archive are that namespace's.")
  @Nullable String fromNamespace;

  @Option(
      names = "--keys-only",
      description = "Puts back only the key Secrets that the tenant has lost, and touches no data.")
  boolean keysOnly;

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
  @Mixin Waiter waiter;
  @Mixin OutputOption output;

  private String sentAtVersion = "";

  @Override
  public void run(ManagementCluster cluster) {
    checkFlags();
    if (keysOnly) {
      cluster.tenant(name);
    } else if (!overwrite && cluster.find(TenantControlPlane.class, name).isPresent()) {
      throw new CommandFailure(
          "tenant " + name + " exists. To replace its data with the archive's, add --overwrite");
    }
    String source = requireNonNullElse(fromNamespace, cluster.namespace);
    Optional<Secret> sourceKey = sourceKeyIn(cluster, source);
    if (backup != null && sourceKey.isEmpty()) {
      cluster.failIfMissing(TenantBackup.class, backup);
    }
    if (location != null) {
      cluster.failIfMissing(BackupLocation.class, location);
    }
    if (dataStore != null) {
      cluster.failIfMissing(DataStore.class, dataStore);
    }
    ArchiveTransferClient transfer = new ArchiveTransferClient(cluster, waiter::timeLeft);
    TenantRestore request = new TenantRestore();
    request.setSpec(
        new RestoreSpec(
            name,
            // If the Secret is gone, the operator may have kept the key.
            new KeySecret(key.secret, key.entry),
            backup,
            location,
            latest ? latestArchive(cluster) : archive,
            file == null ? null : transfer.ticket(),
            fromNamespace,
            keysOnly,
            dataStore,
            overwrite,
            newPki,
            acceptWatcherRestart));
    TenantRestore restore = cluster.createFor(name, request);
    String created = restore.getMetadata().getName();
    say("Created TenantRestore " + created + ".");
    sourceKey.ifPresent(secret -> cluster.annotate(secret, restore.consent(), cluster.namespace));
    waiter.await(
        cluster, () -> progressOf(cluster.require(TenantRestore.class, created), transfer));
    if (waiter.waits()) {
      ObjectNode withdrawal = Json.object();
      withdrawal.withObject("/metadata/annotations").putNull(restore.consent());
      sourceKey.ifPresent(secret -> cluster.merge(secret, withdrawal));
    }
    print(
        output.write(
            cluster.require(TenantRestore.class, created), () -> "tenantrestore/" + created));
  }

  /**
   * For a copy across namespaces, the key Secret on which the user's consent is recorded. It is
   * read before anything is created, so that a user without access fails early.
   */
  private Optional<Secret> sourceKeyIn(ManagementCluster cluster, String source) {
    if (source.equals(cluster.namespace)) {
      return Optional.empty();
    }
    if (!Stream.of(source, key.secret).allMatch(Text::isDnsName)) {
      throw new CommandFailure("--from-namespace and --key-secret must be names");
    }
    Secret secret = cluster.client.secrets().inNamespace(source).withName(key.secret).get();
    if (secret == null) {
      throw new CommandFailure(
          "Secret \"%s\" not found in namespace %s".formatted(key.secret, source));
    }
    return Optional.of(secret);
  }

  private String latestArchive(ManagementCluster cluster) {
    try {
      ArchiveListing listing =
          ArchivesCommand.list(cluster, waiter, requireNonNull(location), name);
      ArchiveEntry chosen =
          LatestArchive.of(listing.getStatus().archives(), Optional.ofNullable(clusterId));
      say("The latest archive is " + chosen.archive() + ", of " + chosen.time() + ".");
      return chosen.archive();
    } catch (Refused e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    }
  }

  private void checkFlags() {
    if (Booleans.countTrue(backup != null, archive != null, latest, file != null) != 1
        || (location != null) != (archive != null || latest)) {
      throw new CommandFailure(
          "give either --backup, or --location and --archive, or --file; --latest stands for"
              + " --archive");
    }
    if (clusterId != null && !latest) {
      throw new CommandFailure("--cluster goes with --latest");
    }
    if (latest && (fromNamespace != null || !waiter.waits())) {
      throw new CommandFailure(
          "--latest cannot go with --from-namespace or --timeout=0; name the archive");
    }
    if (keysOnly && (overwrite || newPki || dataStore != null || fromNamespace != null)) {
      throw new CommandFailure(
          "--keys-only cannot go with --overwrite, --new-pki, --datastore or --from-namespace");
    }
    if (file != null && !waiter.waits()) {
      throw new CommandFailure(
          "--file cannot go with --timeout=0, since this command sends the file");
    }
    if (file != null && !(Files.isRegularFile(file) && Files.isReadable(file))) {
      throw new CommandFailure(file + " is not a readable file");
    }
  }

  private Waiter.Progress progressOf(TenantRestore restore, ArchiveTransferClient transfer) {
    RestoreStatus status = restore.statusOrEmpty();
    if (status.phase() == RestoreStatus.Phase.Failed) {
      throw new CommandFailure("the restore failed: " + status.message());
    }
    String path = status.filePath();
    // An operator that has restarted asks for the file again.
    if (file != null
        && path != null
        && !sentAtVersion.equals(restore.getMetadata().getResourceVersion())) {
      Optional<String> fault = transfer.send(file, path);
      if (fault.isEmpty()) {
        sentAtVersion = restore.getMetadata().getResourceVersion();
      }
      return new Waiter.Progress(
          fault.map(cause -> "Sending the file again: " + cause).orElse("Sent " + file + "."),
          false);
    }
    return new Waiter.Progress(
        status.phase() + ": " + Text.given(status.message()).orElse(Waiter.WAITING),
        status.phase().isOver());
  }
}
