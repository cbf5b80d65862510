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

  @Mixin Follower follower;

  @Override
  public void run(Management cluster) {
    TenantControlPlane tenant = cluster.tenant(name);
    if (Annotations.on(tenant, Annotations.MAPPED).isPresent()) {
      throw new CommandFailure(
          "tenant " + name + " belongs to a KamajiControlPlane: set spec.dataStoreName there");
    }
    Optional<MigrationStatus> earlier =
        new TenantStorageState(tenant).migration().filter(move -> !move.phase().isUnderWay());
    ObjectNode patch = Json.object();
    patch.putObject("spec").put("dataStore", target);
    if (earlier
        .filter(
            move -> move.phase() == MigrationStatus.Phase.Failed && move.target().equals(target))
        .isPresent()) {
      patch
          .putObject("metadata")
          .putObject("annotations")
          .put(Annotations.RETRY_MIGRATION, Instant.now().toString());
    }
    cluster.merge(tenant, patch);
    follower.follow(cluster, () -> look(cluster.tenant(name), earlier));
  }

  private Follower.Sight look(TenantControlPlane tenant, Optional<MigrationStatus> earlier) {
    Optional<Migration> move =
        Migration.of(tenant).filter(found -> !earlier.equals(Optional.of(found.status())));
    if (move.filter(found -> found.status().phase().isUnderWay()).isPresent()) {
      return new Follower.Sight(
          Stage.DataStoreReady.of(tenant)
              .map(Verdict::of)
              .filter(verdict -> !verdict.holds())
              .orElse(move.orElseThrow().verdict())
              .message(),
          false);
    }
    if (new TenantStorageState(tenant).boundStore().equals(Optional.of(target))) {
      return new Follower.Sight("Tenant " + name + " is on DataStore " + target + ".", true);
    }
    if (move.filter(found -> found.status().target().equals(target)).isPresent()) {
      throw new CommandFailure(move.orElseThrow().verdict().message());
    }
    return new Follower.Sight(Follower.readiness(tenant), false);
  }
}
