package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreFixture.MARKER;
import static io.kamaji.it.backup.RestoreFixture.entries;
import static io.kamaji.it.backup.RestoreFixture.key;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Labels;
import io.kamaji.datastore.Driver;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.StoreNames;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A restored tenant hands out no revision that one of its watchers has already seen. */
class RestoreRevisionIT {
  private static final long BILLION = 1_000_000_000L;

  /** Makes an archive older than anything that the operator has seen of its tenant. */
  private static final String LONG_AGO =
      "{time: '2001-01-01T00:00:00Z', uid: earlier, dataStore: gone}";

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  @Test
  void theRevisionOfALostEtcdIsRememberedAcrossARestart() {
    try (Etcd lost = new Etcd(Etcd.CURRENT);
        Etcd fresh = new Etcd(Etcd.CURRENT)) {
      Stream.of(lost, fresh).forEach(Etcd::enableAuth);
      sandbox.addDataStore("lost", lost.spec());
      sandbox.addDataStore("fresh", fresh.spec());
      TestTenant tenant = restoreFixture.tenant("{dataStore: lost}");
      new MovingTenant(tenant, tenant.schema()).write(lost, MARKER).text();
      String backup = restoreFixture.backUp(tenant);
      awaitRecord(tenant, "seen", 1);
      try (Driver driver = Etcd.driver(Etcd.ROOT, lost.address)) {
        driver.data(new StoreNames("any", "any")).raiseRevision(8000);
      }
      sandbox.restartOperator(
          () -> {
            lost.close();
            sandbox.tenants.erase(tenant.name());
            sandbox.deployments.erase(tenant.name());
            tenant.secrets().forEach(secret -> sandbox.secrets.erase(Manifests.nameOf(secret)));
            tenant.collectGarbage();
          });

      JsonNode status = restoreFixture.restore(tenant, "dataStore: fresh, " + backup);

      assertThat(Json.parse(entries(fresh, tenant.schema())).at("/0/mod_revision").asLong())
          .isGreaterThan(8000);
      assertThat(status.path("message").asText()).doesNotContain("restart");
      restoreFixture.destroy(tenant);
    }
  }

  @Test
  void aTableThatCameBackEmptyLowersNothingAndAnUnknownRevisionGetsABillion() {
    try (Postgres server = new Postgres(Security.PLAIN)) {
      sandbox.addDataStore("sql", server.spec());
      TestTenant tenant = restoreFixture.tenant("{dataStore: sql}");
      String schema = tenant.schema();
      JsonNode donor = backupFixture.backUp(restoreFixture.tenant().tenant().name());
      restoreFixture.restore(
          tenant, restoreFixture.archiveWith(donor, "{}", List.of(key(MARKER, 1))));
      JsonNode backup = backupFixture.backUp(tenant.name());
      server.query(schema, "INSERT INTO kine (id, name) VALUES (3000000, 'gap-3000000')");
      // Any change makes the operator look at once.
      tenant.patch("{metadata: {labels: {looked: first}}}");
      awaitRecord(tenant, "seen", 3_000_000);
      sandbox.restartOperator(() -> server.query(schema, "DELETE FROM kine WHERE id > 2"));
      awaitRecord(tenant, "floor", 3_000_000);

      restoreFixture.restore(tenant, "backup: " + Manifests.nameOf(backup));
      long known = revisionOfMarker(server, schema);
      assertThat(known).isBetween(3_000_001L, 5_000_000L);

      restoreFixture.restore(
          tenant, restoreFixture.archiveWith(backup, LONG_AGO, List.of(key(MARKER, 1))));
      assertThat(revisionOfMarker(server, schema)).isGreaterThan(known + BILLION);
      restoreFixture.destroy(tenant);
    }
  }

  @Test
  void anUnknownRevisionGetsABillionOnNats() {
    try (Nats server = new Nats(Security.PLAIN)) {
      sandbox.addDataStore("nats", server.spec());
      TestTenant tenant = restoreFixture.tenant().tenant();
      String archive =
          restoreFixture.archiveWith(
              backupFixture.backUp(tenant.name()), LONG_AGO, List.of(key("a", 1)));
      restoreFixture.destroy(tenant);

      restoreFixture.restore(tenant, "dataStore: nats, " + archive);

      long revision =
          server.asAdmin(
              connection ->
                  connection
                      .jetStreamManagement()
                      .getStreamInfo("KV_" + tenant.schema())
                      .getStreamState()
                      .getLastSequence());
      assertThat(revision).isGreaterThan(BILLION);
      restoreFixture.destroy(tenant);
    }
  }

  @Test
  void onEtcdAnUnknownRevisionIsNotClaimedToBeEnough() {
    TestTenant tenant = restoreFixture.tenant().tenant();
    String archive =
        restoreFixture.archiveWith(
            backupFixture.backUp(tenant.name()),
            "{time: '%s', dataStore: gone}".formatted(Instant.now().minusSeconds(150)),
            List.of(key("a", 1)));
    restoreFixture.destroy(tenant);

    JsonNode status = restoreFixture.restore(tenant, "dataStore: default, " + archive);

    assertThat(status.path("message").asText()).contains("restart the kubelets");
  }

  private static void awaitRecord(TestTenant tenant, String field, long atLeast) {
    eventually(
        () ->
            assertThat(sandbox.configMaps.listLabelled(Labels.COMPONENT + "=seen-revision"))
                .filteredOn(
                    record -> record.at("/data/tenant").asText().endsWith("/" + tenant.name()))
                .anyMatch(record -> record.at("/data/" + field).asLong() >= atLeast));
  }

  private static long revisionOfMarker(Postgres server, String schema) {
    return Long.parseLong(
        server.query(schema, "SELECT id FROM kine WHERE name = '/registry/" + MARKER + "'"));
  }
}
