package io.kamaji.it.process;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An operator starts among stored objects that its types cannot hold, one of each kind. */
class UnreadableObjectsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String GROUP = "/apis/kamaji.clastix.io/v1alpha1";
  private static final Resources SCHEDULES = SANDBOX.in(GROUP, "tenantbackupschedules");
  private static final Resources BACKUPS = SANDBOX.in(GROUP, "tenantbackups");
  private static final Resources RESTORES = SANDBOX.in(GROUP, "tenantrestores");
  private static final String SCHEDULE = "{tenant: any, location: odd, schedule: '@yearly'}";
  private static final String MARKER = "/odd-schema/configmaps/default/marker";

  private static OperatorProcess operator;

  @BeforeAll
  static void storeThemThenStart() {
    StandInCrds.installClusters();
    Etcd etcd = Etcd.shared(Etcd.CURRENT);
    etcd.run("put", MARKER, "kept");
    store(
        Resources.DATASTORES,
        Manifests.dataStore("odd", "", "", List.of()).set("spec", etcd.spec()),
        "{spec: {maxTenants: 9999999999}}");
    store(
        SANDBOX.tenants,
        Manifests.tenant("odd", "{dataStoreSchema: odd-schema}"),
        "{status: {storage: {migration: {phase: FromALaterRelease}}}}");
    store(
        SANDBOX.controlPlanes,
        Manifests.controlPlane("v1alpha2", "odd-plane", "{}"),
        "{status: {readyReplicas: 9999999999}}");
    store(
        SCHEDULES,
        BackupFixture.manifest("TenantBackupSchedule", "odd", SCHEDULE),
        "{spec: {keep: 9999999999}, status: {lastScheduled: '2001-01-01T00:00:00Z'}}");
    store(
        SCHEDULES,
        BackupFixture.manifest("TenantBackupSchedule", "odd-status", SCHEDULE),
        "{spec: {suspend: true}, status: {lastCompleted: yesterday}}");
    store(
        BACKUPS,
        BackupFixture.manifest("TenantBackup", "odd", "{tenant: any, location: odd}"),
        "{status: {phase: FromALaterRelease}}");
    store(
        RESTORES,
        BackupFixture.manifest("TenantRestore", "odd", "{tenant: any, backup: odd}"),
        "{status: {phase: FromALaterRelease}}");
    store(TestGenerator.ALL, TestGenerator.manifest("odd"), "{status: {resources: 9999999999}}");
    createBeyondParserLimits("deep-before");

    operator = SANDBOX.startServing("--leader-elect=false");
  }

  @AfterAll
  static void removeThem() {
    Stream.of("deep-before", "deep-after").forEach(SANDBOX.tenants::erase);
    Stream.of(SCHEDULES, BACKUPS, RESTORES, TestGenerator.ALL).forEach(Resources::eraseAll);
    Etcd.shared(Etcd.CURRENT).run("del", MARKER);
  }

  @Test
  void everyOtherObjectIsServed() {
    createBeyondParserLimits("deep-after");

    TestTenant neighbour = SANDBOX.settledTenant("neighbour");
    TestGenerator generator = TestGenerator.create("healthy", "{}");
    generator.select(neighbour);
    SCHEDULES.create(
        BackupFixture.manifest(
            "TenantBackupSchedule",
            "healthy",
            "{tenant: neighbour, location: s3, schedule: never}"));

    generator.awaitCounts(1, 1);
    SCHEDULES.awaitCondition("healthy", "Ready", "InvalidSpec");
    assertThat(operator.metrics()).contains("kamaji_backup_schedule_condition{");
  }

  @Test
  void eachSaysWhatIsWrongWithItAndNothingIsDoneForIt() {
    assertThat(message(SCHEDULES.awaitCondition("odd", "Ready", "Unreadable")))
        .contains("spec.keep");
    assertThat(message(SANDBOX.tenants.awaitCondition("odd", "Ready", "Unreadable")))
        .contains("status.storage.migration.phase");
    assertThat(
            message(
                Resources.DATASTORES.awaitCondition(
                    "odd", DataStoreStatus.VALIDATION, "Unreadable")))
        .contains("spec.maxTenants");
    assertThat(
            message(SANDBOX.controlPlanes.awaitCondition("odd-plane", "Available", "Unreadable")))
        .contains("status.readyReplicas");
    new TestGenerator("odd").awaitError("odd", "status.resources");
    for (Resources kind : List.of(BACKUPS, RESTORES)) {
      eventually(
          () -> assertThat(message(kind.get("odd").path("status"))).contains("status.phase"));
      assertThat(kind.get("odd").at("/status/phase").asText()).isEqualTo("FromALaterRelease");
    }
    eventually(
        () ->
            assertThat(ApiServer.HTTP.get(SANDBOX.tenants.path() + "/deep-before").body())
                .contains("nested too deeply"));

    assertThat(BACKUPS.names()).noneMatch(name -> name.startsWith("odd-"));
    assertThat(SANDBOX.tenants.get("odd").at("/status/storage/migration/phase").asText())
        .isEqualTo("FromALaterRelease");
    assertThat(SANDBOX.secrets.exists("odd-ca")).isFalse();
    assertThat(Etcd.shared(Etcd.CURRENT).keys(MARKER)).hasSize(1);
  }

  @Test
  void aScheduleGoesOnPastABackupOfItsOwnThatCannotBeRead() {
    store(
        BACKUPS,
        Manifests.merged(
            BackupFixture.manifest("TenantBackup", "later", "{tenant: any, location: odd}"),
            "{metadata: {labels: {kamaji.clastix.io/schedule: onward}}}"),
        "{status: {phase: FromALaterRelease}}");
    eventually(
        () -> assertThat(message(BACKUPS.get("later").path("status"))).contains("status.phase"));

    store(
        SCHEDULES,
        BackupFixture.manifest("TenantBackupSchedule", "onward", SCHEDULE),
        "{metadata: {generation: 2}, status: {lastScheduled: '2001-01-01T00:00:00Z'}}");

    eventually(() -> assertThat(BACKUPS.names()).anyMatch(name -> name.startsWith("onward-")));
  }

  @Test
  void thePluginListsThemAndActsOnNone() {
    assertThat(plugin("list").text())
        .contains("odd", "status.storage.migration.phase", "deep-before");
    assertThat(plugin("rotate", "certificates", "odd").refusal()).contains("cannot be read");
  }

  @Test
  void oneThatIsMendedGoesOn() {
    store(
        SANDBOX.tenants,
        Manifests.merged(Manifests.tenant("mended"), TestTenant.PAUSE),
        "{metadata: {annotations: null}, status: {kubernetesResources: {deployment: {readyReplicas:"
            + " 9999999999}}}}");
    SANDBOX.tenants.awaitCondition("mended", "Ready", "Unreadable");

    SANDBOX.tenants.patch("mended/status", "{status: {kubernetesResources: null}}");

    new TestTenant(SANDBOX, "mended").awaitSettled();
  }

  @Test
  void theMetricsOfBackupsAreScrapedBesideThem() {
    store(
        SCHEDULES,
        BackupFixture.manifest("TenantBackupSchedule", "scraped", SCHEDULE),
        "{spec: {tenant: scraped}, status: {lastCompleted: '2001-06-01T00:00:00Z'}}");

    eventually(
        () -> {
          assertThat(operator.metrics().lines())
              .filteredOn(
                  line ->
                      line.startsWith("kamaji_backup_schedule_overdue_timestamp_seconds{")
                          && line.contains("scraped"))
              .extracting(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
              .containsExactly(Instant.parse("2003-01-01T00:00:00Z").getEpochSecond());
          assertThat(operator.passes("tenantbackupschedule")).isPositive();
        });
    assertThat(operator.metrics())
        .contains("controller=\"tenantbackup\"", "controller=\"tenantrestore\"");
  }

  @Test
  void aNumberThatIsTooLargeIsNotStoredInTheFirstPlace() {
    assertThat(
            SCHEDULES
                .tryCreate(
                    Manifests.merged(
                        BackupFixture.manifest("TenantBackupSchedule", "large", SCHEDULE),
                        "{spec: {keep: 9999999999}}"))
                .refusal())
        .contains("spec.keep");
  }

  private static CommandResult plugin(String... arguments) {
    return CommandResult.of(
        Stream.of(
                OperatorProcess.executable(),
                List.of(arguments),
                List.of(
                    "--namespace=" + SANDBOX.namespace,
                    "--kubeconfig="
                        + ApiServer.kubeconfig(
                            ApiServer.ADDRESS, ApiServer.CA, ApiServer.OPERATOR)))
            .flatMap(List::stream)
            .toList(),
        "");
  }

  private static String message(JsonNode holder) {
    return holder.path("message").asText();
  }

  /** Goes through the API server's own etcd, as an object that another schema once let in. */
  private static void store(Resources kind, JsonNode manifest, String oddity) {
    JsonNode created = kind.create(manifest);
    String key =
        "/registry/%s/%s/%s%s"
            .formatted(
                created.path("apiVersion").asText().replaceFirst("/.*", ""),
                kind.path().replaceFirst(".*/", ""),
                created.at("/metadata/namespace").isMissingNode() ? "" : SANDBOX.namespace + "/",
                Manifests.nameOf(created));
    Etcd etcd = ApiServer.MAIN.etcd();
    JsonNode stored = Json.parse(etcd.run("get", key, "--print-value-only"));
    etcd.run("put", key, Json.write(Manifests.merged(stored, oddity)));
  }

  /** The API server allows longer keys and deeper values than Jackson does by default. */
  private static void createBeyondParserLimits(String name) {
    ObjectNode tenant =
        Manifests.merged(
            Manifests.tenant(
                name,
                "{kubernetes: {kubelet: {configurationJSONPatches: [{op: add, path: /a, value:"
                    + " DEEP}]}}}"),
            Webhooks.UNCHECKED);
    tenant
        .withObject("/spec/controlPlane/deployment")
        .set("nodeSelector", Json.tree(Map.of("k".repeat(60_000), "v")));
    String text = tenant.toString().replace("\"DEEP\"", "[".repeat(3000) + "]".repeat(3000));
    assertThat(ApiServer.HTTP.send("POST", SANDBOX.tenants.path(), "application/json", text).code())
        .isEqualTo(201);
  }
}
