package io.kamaji.cli.plugin.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.backup.RestoreSpec;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.Follower;
import io.kamaji.cli.plugin.Management;
import io.kamaji.cli.plugin.OutputOption;
import io.kamaji.cli.plugin.TenantCommand;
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
  @Mixin Follower follower;
  @Mixin OutputOption output;

  private String deliveredAt = "";

  @Override
  public void run(Management cluster) {
    check();
    if (keysOnly) {
      cluster.tenant(name);
    } else if (!overwrite && cluster.find(TenantControlPlane.class, name).isPresent()) {
      throw new CommandFailure(
          "tenant " + name + " exists. To replace its data with the archive's, add --overwrite");
    }
    String source = requireNonNullElse(fromNamespace, cluster.namespace);
    Optional<Secret> consenting = keyToConsentWith(cluster, source);
    if (backup != null && consenting.isEmpty()) {
      cluster.refuseIfMissing(TenantBackup.class, backup);
    }
    Optional.ofNullable(location)
        .ifPresent(given -> cluster.refuseIfMissing(BackupLocation.class, given));
    Optional.ofNullable(dataStore)
        .ifPresent(given -> cluster.refuseIfMissing(DataStore.class, given));
    ArchiveTransferClient courier = new ArchiveTransferClient(cluster, follower::timeLeft);
    TenantRestore order = new TenantRestore();
    order.setSpec(
        new RestoreSpec(
            name,
            // If the Secret is gone, the operator may have kept the key.
            new KeySecret(key.secret, key.entry),
            backup,
            location,
            latest ? latestArchive(cluster) : archive,
            file == null ? null : courier.ticket(),
            fromNamespace,
            keysOnly,
            dataStore,
            overwrite,
            newPki,
            acceptWatcherRestart));
    TenantRestore made = cluster.createFor(name, order);
    String created = made.getMetadata().getName();
    say("Created TenantRestore " + created + ".");
    consenting.ifPresent(secret -> cluster.annotate(secret, made.consent(), cluster.namespace));
    follower.follow(cluster, () -> look(cluster.require(TenantRestore.class, created), courier));
    if (follower.waits()) {
      ObjectNode withdrawal = Json.object();
      withdrawal.withObject("/metadata/annotations").putNull(made.consent());
      consenting.ifPresent(secret -> cluster.merge(secret, withdrawal));
    }
    print(
        output.write(
            cluster.require(TenantRestore.class, created), () -> "tenantrestore/" + created));
  }

  /** The other namespace's key, read with the user's own rights before anything is created. */
  private Optional<Secret> keyToConsentWith(Management cluster, String source) {
    if (source.equals(cluster.namespace)) {
      return Optional.empty();
    }
    if (!Stream.of(source, key.secret).allMatch(Text::isDnsName)) {
      throw new CommandFailure("--from-namespace and --key-secret must be names");
    }
    return Optional.ofNullable(
            cluster.client.secrets().inNamespace(source).withName(key.secret).get())
        .or(
            () -> {
              throw new CommandFailure(
                  "Secret \"%s\" not found in namespace %s".formatted(key.secret, source));
            });
  }

  private String latestArchive(Management cluster) {
    try {
      ArchiveEntry chosen =
          LatestArchive.of(
              ArchivesCommand.list(cluster, follower, requireNonNull(location), name)
                  .getStatus()
                  .archives(),
              Optional.ofNullable(clusterId));
      say("The latest archive is " + chosen.archive() + ", of " + chosen.time() + ".");
      return chosen.archive();
    } catch (Refused e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    }
  }

  private void check() {
    if (Stream.of(backup != null, archive != null, latest, file != null)
                .filter(given -> given)
                .count()
            != 1
        || (location != null) != (archive != null || latest)) {
      throw new CommandFailure(
          "give either --backup, or --location and --archive, or --file; --latest stands for"
              + " --archive");
    }
    if (clusterId != null && !latest) {
      throw new CommandFailure("--cluster goes with --latest");
    }
    if (latest && (fromNamespace != null || !follower.waits())) {
      throw new CommandFailure(
          "--latest cannot go with --from-namespace or --timeout=0; name the archive");
    }
    if (keysOnly && (overwrite || newPki || dataStore != null || fromNamespace != null)) {
      throw new CommandFailure(
          "--keys-only cannot go with --overwrite, --new-pki, --datastore or --from-namespace");
    }
    if (file != null && !follower.waits()) {
      throw new CommandFailure(
          "--file cannot go with --timeout=0, since this command sends the file");
    }
    if (file != null && !(Files.isRegularFile(file) && Files.isReadable(file))) {
      throw new CommandFailure(file + " is not a readable file");
    }
  }

  private Follower.Sight look(TenantRestore restore, ArchiveTransferClient courier) {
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
