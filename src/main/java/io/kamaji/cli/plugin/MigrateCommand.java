package io.kamaji.cli.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.tenant.TenantStorageState;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    description = "Moves a tenant to another DataStore, or tries a failed move again.")
public final class MigrateCommand extends TenantCommand {
  @Option(names = "--to", required = true, paramLabel = "DATASTORE", description = "The target.")
  String target;

  @Mixin Waiter waiter;

  @Override
  public void run(ManagementCluster cluster) {
    TenantControlPlane tenant = cluster.tenant(name);
    if (Annotations.on(tenant, Annotations.MAPPED).isPresent()) {
      throw new CommandFailure(
          "tenant " + name + " belongs to a KamajiControlPlane: set spec.dataStoreName there");
    }
    Optional<MigrationStatus> earlier =
        new TenantStorageState(tenant).migration().filter(move -> !move.phase().isUnderWay());
    ObjectNode patch = Json.object();
    patch.putObject("spec").put("dataStore", target);
    if (earlier.isPresent()
        && earlier.get().phase() == MigrationStatus.Phase.Failed
        && earlier.get().target().equals(target)) {
      patch
          .putObject("metadata")
          .putObject("annotations")
          .put(Annotations.RETRY_MIGRATION, Instant.now().toString());
    }
    cluster.merge(tenant, patch);
    waiter.await(cluster, () -> progressOf(cluster.tenant(name), earlier));
  }

  private Waiter.Progress progressOf(TenantControlPlane tenant, Optional<MigrationStatus> earlier) {
    Optional<Migration> move =
        Migration.of(tenant).filter(found -> !earlier.equals(Optional.of(found.status())));
    if (move.isPresent() && move.get().status().phase().isUnderWay()) {
      return new Waiter.Progress(
          Stage.DataStoreReady.of(tenant)
              .map(Verdict::of)
              .filter(verdict -> !verdict.holds())
              .orElse(move.get().verdict())
              .message(),
          false);
    }
    if (new TenantStorageState(tenant).boundStore().equals(Optional.of(target))) {
      return new Waiter.Progress("Tenant " + name + " is on DataStore " + target + ".", true);
    }
    if (move.isPresent() && move.get().status().target().equals(target)) {
      throw new CommandFailure(move.get().verdict().message());
    }
    return new Waiter.Progress(Waiter.readiness(tenant), false);
  }
}
