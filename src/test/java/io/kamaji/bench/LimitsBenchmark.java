package io.kamaji.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.backup.ForgedArchive;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.process.OversizeInputs;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.InParallel;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Seaweed;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.json.Json;
import io.kamaji.value.HostPort;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** Gives the operator each oversize input while another tenant is created, and times both. */
final class LimitsBenchmark {
  private static final String GROUP = "/apis/kamaji.clastix.io/v1alpha1";
  private static final int AT_ONCE = 4;

  private final Fleet fleet;
  private final FleetOperator operator;
  private final SimulatedTenants simulated;
  private int tenants;

  private LimitsBenchmark(Fleet fleet, FleetOperator operator, SimulatedTenants simulated) {
    this.fleet = fleet;
    this.operator = operator;
    this.simulated = simulated;
  }

  /** Takes the number of labelled objects of a megabyte to store. */
  static void measure(List<String> executable, int objects) {
    try (Fleet fleet = new Fleet();
        FleetOperator operator = new FleetOperator(fleet, executable);
        SimulatedTenants simulated = new SimulatedTenants()) {
      LimitsBenchmark benchmark = new LimitsBenchmark(fleet, operator, simulated);
      benchmark.newTenant();
      System.out.printf("%-52s %9s %12s %9s%n", "input", "ended in", "a new tenant", "peak");
      benchmark.row("none", () -> {});
      benchmark.specs();
      benchmark.reviews();
      benchmark.answers();
      benchmark.archives();
      benchmark.cachedObjects(objects);
    }
  }

  private void specs() {
    refusal("a patch path of 10,000 indexes", "/9999".repeat(10_000));
    refusal("a patch path 1,100 deep", "/a".repeat(1100));
    refusal("the patch path /~", "/~");
    refusal("four specs of 240 kB", OversizeInputs.tenantWithLargeSpec("large"), "bytes as JSON");
    refusal("four specs of 20,000 values", OversizeInputs.tenantWithDenseSpec(), "values");
    row(
        "four specs just within the limits, until deployed",
        () ->
            InParallel.forEach(
                0,
                AT_ONCE,
                index -> {
                  fleet.tenants.create(largestTenant("largest-" + index));
                  closely().until(() -> fleet.deployments.exists("largest-" + index));
                }));
  }

  private void reviews() {
    Http port =
        OversizeInputs.webhookPort(fleet.server.http(), new HostPort(TestHost.LOOPBACK, 9443));
    String dense = OversizeInputs.denseReview();
    String lengthy = OversizeInputs.longReview();
    row(
        "a review of two million values",
        () ->
            assertThat(OversizeInputs.answerTo(port, dense).at("/status/message").asText())
                .contains("is larger than"));
    row(
        "eight reviews of 6 MB, judged or turned away",
        () -> InParallel.forEach(0, 8, unused -> OversizeInputs.answerTo(port, lengthy)));
  }

  private void answers() {
    nodes("endless empty pages", "{\"metadata\": {\"continue\": \"more\"}}", "empty pages");
    nodes("pages of 5 MB", Json.write(OversizeInputs.MEGABYTE.repeat(5)), "the answer is larger");
  }

  /** An upgrade asks for the tenant's nodes, and reports why it did not get them. */
  private void nodes(String what, String page, String cause) {
    int index = tenants++;
    String tenant = Fleet.name(index);
    simulated.bringKeys(fleet, tenant);
    fleet.tenants.create(
        Manifests.merged(Fleet.manifest(index), "{spec: {kubernetes: {version: v1.32.0}}}"));
    fleet.playReadyPod(index);
    fleet.awaitReady(index);
    simulated.store(tenant, "/api/v1/nodes", page);
    row(
        "a tenant's nodes: " + what,
        () -> {
          fleet.tenants.patch(tenant, "{spec: {kubernetes: {version: v1.33.1}}}");
          closely().until(says(fleet.tenants, tenant, cause));
        });
  }

  private void archives() {
    Resources backups = fleet.in(GROUP, "tenantbackups");
    Resources restores = fleet.in(GROUP, "tenantrestores");
    try (Seaweed s3 = new Seaweed(TestHost.LOOPBACK);
        SqlServer mysql = new MariaDb(StoreServer.Security.PLAIN)) {
      BackupBenchmark.addLocation(fleet, s3);
      s3.write(Fleet.NAMESPACE, "alpha/forged.backup", ForgedArchive.withValues(5_000_000));
      row(
          "an archive's manifest of five million values",
          () -> {
            restores.create(
                BackupFixture.manifest(
                    "TenantRestore",
                    "forged",
                    "{tenant: copy, location: s3, archive: alpha/forged.backup}"));
            closely().until(says(restores, "forged", "manifest is larger"));
          });

      fillWithLongNames(mysql, "on-mysql");
      row(
          "a backup of 100 MySQL keys with names of 1 MB",
          () -> {
            backups.create(
                BackupFixture.manifest("TenantBackup", "long", "{tenant: on-mysql, location: s3}"));
            closely().until(says(backups, "long", "more than 8192 characters"));
          });
    }
  }

  private void fillWithLongNames(SqlServer mysql, String tenant) {
    Resources.DATASTORES
        .on(fleet.server.http())
        .create(Manifests.dataStore("mysql", "", "", List.of()).set("spec", mysql.spec()));
    Resources.DATASTORES
        .on(fleet.server.http())
        .awaitCondition("mysql", DataStoreStatus.REACHABLE, "Reachable");
    fleet.tenants.create(
        Manifests.tenant(tenant, "{dataStore: mysql, controlPlane: {deployment: {replicas: 0}}}"));
    fleet.tenants.awaitCondition(tenant, "Ready", "Sleeping");
    mysql.query(
        fleet.tenants.get(tenant).at("/status/storage/setup/schema").asText(),
        """
        DROP TABLE IF EXISTS kine;
        CREATE TABLE kine (id BIGINT, name LONGTEXT, deleted INTEGER, lease INTEGER, value BLOB);
        INSERT INTO kine SELECT seq, CONCAT('/registry/', seq, REPEAT('x', 1000000)), 0, 0, ''
          FROM seq_1_to_100;
        """);
  }

  /** Nothing refuses these, so the time is that from the last one's write to a new tenant. */
  private void cachedObjects(int count) {
    Resources budgets = fleet.in("/apis/policy/v1", "poddisruptionbudgets");
    Resources schedules = fleet.in(GROUP, "tenantbackupschedules");
    int few = Math.max(1, count / 10);
    flood(
        "labelled ConfigMaps of 1 MB",
        count,
        index -> fleet.configMaps.create(OversizeInputs.labelledConfigMap("flood-" + index)));
    flood(
        "labelled Secrets of 1 MB",
        few,
        index -> fleet.secrets.create(OversizeInputs.labelledSecret("flood-" + index)));
    flood(
        "PodDisruptionBudgets with 6,000 labels",
        few,
        index ->
            budgets.create(
                OversizeInputs.withManyLabels(
                    (ObjectNode) Manifests.yaml("{metadata: {name: flood-%d}}".formatted(index)))));
    flood(
        "schedules with 6,000 labels",
        few,
        index ->
            schedules.create(
                OversizeInputs.withManyLabels(
                    BackupFixture.manifest(
                        "TenantBackupSchedule",
                        "flood-" + index,
                        "{tenant: none, location: s3, schedule: '0 0 1 1 *'}"))));
    operator.stop();
    double started = Timing.seconds(operator::start);
    print("a restart beside all those, until ready", started, Timing.seconds(this::newTenant));
  }

  private void flood(String what, int count, IntConsumer create) {
    CompletableFuture<Double> beside = newTenantInTheBackground();
    InParallel.forEach(0, count, create);
    double meanwhile = beside.join();
    print(count + " " + what, Timing.seconds(this::newTenant), meanwhile);
  }

  private void refusal(String what, String patchPath) {
    ObjectNode tenant = OversizeInputs.tenantWithPatch(patchPath);
    row(what, () -> assertThat(fleet.tenants.tryCreate(tenant).refusal()).contains("Patches[0]"));
  }

  private void refusal(String what, JsonNode tenant, String cause) {
    row(
        what,
        () ->
            InParallel.forEach(
                0,
                AT_ONCE,
                unused -> assertThat(fleet.tenants.tryCreate(tenant).refusal()).contains(cause)));
  }

  private void row(String what, Runnable input) {
    CompletableFuture<Double> beside = newTenantInTheBackground();
    double took = Timing.seconds(input);
    print(what, took, beside.join());
  }

  private void print(String what, double took, double newTenant) {
    operator.requireAlive();
    System.out.printf(
        "%-52s %7.2f s %10.2f s %5d MiB%n", what, took, newTenant, operator.memory().peakMib());
  }

  private CompletableFuture<Double> newTenantInTheBackground() {
    return CompletableFuture.supplyAsync(
        () -> Timing.seconds(this::newTenant), task -> new Thread(task).start());
  }

  /** Returns once its Deployment exists. */
  private void newTenant() {
    String name = Manifests.nameOf(fleet.tenants.create(Fleet.manifest(tenants++)));
    closely().until(() -> fleet.deployments.exists(name));
  }

  /** About 90 kB and 3,900 values, in the lists that cost most to compare. */
  private static JsonNode largestTenant(String name) {
    ObjectNode tenant = Manifests.tenant(name);
    ArrayNode containers = tenant.withArray("/spec/controlPlane/deployment/additionalContainers");
    for (int index = 0; index < 3; index++) {
      ArrayNode variables =
          containers.addObject().put("name", "c" + index).put("image", "none").putArray("env");
      IntStream.range(0, 430)
          .forEach(
              each -> variables.addObject().put("name", "V" + each).put("value", "x".repeat(45)));
    }
    return tenant;
  }

  private static Callable<Boolean> says(Resources kind, String name, String cause) {
    return () -> kind.get(name).path("status").toString().contains(cause);
  }

  private ConditionFactory closely() {
    return Timing.pollingEvery(20).atMost(Duration.ofMinutes(1)).failFast(operator::requireAlive);
  }
}
