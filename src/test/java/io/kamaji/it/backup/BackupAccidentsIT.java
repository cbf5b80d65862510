package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Seaweed;
import io.kamaji.it.support.store.StallingProxy;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.it.support.tenant.UnrelatedTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Digests;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backup is Completed only if it can be restored, and no accident takes its archive. */
class BackupAccidentsIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final UnrelatedTenant neighbour = new UnrelatedTenant(sandbox);

  @Test
  void aFrozenServerHoldsUpOnlyItsOwnBackupsAndEachSaysSo() throws IOException {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    try (ServerSocket frozen = TestHost.silentServer()) {
      String location = locationAt("http://" + TestHost.addressOf(frozen));
      List<String> stuck = Stream.generate(() -> order(tenant, location)).limit(8).toList();

      backupFixture.backUp(tenant.tenant().name());

      for (String backup : stuck) {
        assertThat(awaitUnfinished(backup, "")).containsAnyOf(location, "does not answer");
        backupFixture.backups.delete(backup);
      }
    }
  }

  @Test
  void aSlowUploadOutlivesACompaction() throws IOException {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    IncompressibleData.put(ETCD, tenant.schema(), 80, 150_000);
    try (StallingProxy proxy = new StallingProxy(backupFixture.s3.address, 100_000)) {
      String backup = order(tenant, locationAt(proxy.address().url()));
      proxy.awaitStall();
      tenant.write(ETCD, "later").text();
      ETCD.run(
          "compact",
          Json.parse(ETCD.run("get", "any", "--write-out=json")).at("/header/revision").asText());
      proxy.open();

      JsonNode done = backupFixture.backups.awaitHolding(backup, "{status: {phase: Completed}}");

      // A second attempt would have read the later key too.
      assertThat(done.at("/status/keys").asInt()).isEqualTo(81);
      assertThat(done.at("/status/sha256").asText())
          .isEqualTo(Digests.sha256(backupFixture.s3.read(sandbox.namespace, archive(done))));
    }
  }

  @Test
  void anUploadThatGetsAnEmptyAnswerIsNotCompleted() throws IOException {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    HostPort address = TestHost.freeAddress();
    HttpServer server = HttpServer.create(new InetSocketAddress(address.host(), address.port()), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            String query = String.valueOf(exchange.getRequestURI().getQuery());
            String body =
                query.contains("list-type")
                    ? "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>"
                    : query.startsWith("uploads") ? "<R><UploadId>1</UploadId></R>" : "";
            exchange.sendResponseHeaders(200, body.isEmpty() ? -1 : body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
          }
        });
    server.start();
    try {
      double errors = sandbox.operator().errors("tenantbackup");
      String backup = order(tenant, locationAt("http://" + address));

      awaitUnfinished(backup, "does not hold");
      assertThat(sandbox.operator().errors("tenantbackup")).isGreaterThan(errors);
      backupFixture.backups.delete(backup);
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ca/ca.key", "sa-certificate/sa.key"})
  void aBackupWaitsUntilADamagedKeyIsMended(String entry) {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String suffix = entry.substring(0, entry.indexOf('/'));
    String key = entry.substring(suffix.length() + 1);
    String secret = tenant.tenant().name() + "-" + suffix;
    String whole = tenant.tenant().secret(suffix).text(key);
    sandbox.secrets.patch(secret, "{stringData: {%s: damaged}}".formatted(key));
    tenant.tenant().awaitWaiting("KeyUnusable");

    String backup = order(tenant, "s3");

    awaitUnfinished(backup, secret);
    sandbox.secrets.patch(secret, "{stringData: {%s: %s}}".formatted(key, Json.write(whole)));
    backupFixture.backups.awaitHolding(backup, "{status: {phase: Completed}}");
  }

  @Test
  void theFewKeysThatAServerWritesIntoALostStoreAreNoBackup() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    start(tenant, "1");
    tenant.annotate("kamaji.clastix.io/highest-started-version", version(tenant));
    backupFixture.backUp(tenant.tenant().name());
    ETCD.run("del", "--prefix", "/" + tenant.schema() + "/");
    Stream.of("masterleases/a", "leases/kube-system/a", "leases/kube-system/b", "events/a/b")
        .forEach(key -> tenant.write(ETCD, key).text());

    String backup = order(tenant, "s3");

    awaitUnfinished(backup, "has lost");
    backupFixture.backups.delete(backup);
  }

  @Test
  void norIsTheEmptyClusterThatAServerStartsThere() {
    Etcd lost = new Etcd(Etcd.CURRENT);
    lost.enableAuth();
    sandbox.addDataStore("fragile", lost.spec());
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                "fragile", "{dataStore: fragile, controlPlane: {deployment: {replicas: 0}}}"));
    sandbox.tenants.awaitCondition(tenant.name(), "Ready", "Sleeping");
    try (Etcd empty = lost.replacedByEmptyOne()) {
      new StoredData(empty, tenant.schema()).start("written since");

      String backup = order(new MovingTenant(tenant, tenant.schema()), "s3");

      awaitUnfinished(backup, "has lost");
      backupFixture.backups.delete(backup);
      sandbox.tenants.erase(tenant.name());
    }
  }

  @Test
  void aScheduleNeverExpiresTheLastArchiveOfAnEarlierCluster() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    start(tenant, "1");
    String schedule = schedule(tenant, 1);
    JsonNode older = runAt(schedule, 0);
    JsonNode last = runAt(schedule, 1);
    MovingTenant namesake = deleteAndApplyAgain(tenant.tenant());
    start(namesake, "2");

    JsonNode empty = runAt(schedule, 2);
    JsonNode newest = runAt(schedule, 3);

    backupFixture.backups.awaitGone(Manifests.nameOf(empty));
    assertThat(Stream.of(older, last, empty, newest).map(BackupAccidentsIT::isStored))
        .containsExactly(false, true, false, true);
    backupFixture.schedules.delete(schedule);
    assertRestores(namesake, last);
  }

  @Test
  void aScheduleDoesNotTakeTheArchiveOfTheSameRunInAnotherManagementCluster() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String schedule = schedule(tenant, 1);
    JsonNode theirs = runAt(schedule, 0);
    backupFixture.backups.delete(Manifests.nameOf(theirs));

    JsonNode ours = runAt(schedule, 0);

    assertThat(archive(ours)).isNotEqualTo(archive(theirs));
    assertThat(Stream.of(theirs, ours)).allMatch(BackupAccidentsIT::isStored);
  }

  @Test
  void aBackupWaitsWhileItWouldLackTheKeyOfAnEncryptedValue() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    ETCD.run("put", "/" + tenant.schema() + "/secrets/default/a", "k8s:enc:secretbox:v1:gone:x");

    String backup = order(tenant, "s3");

    awaitUnfinished(backup, tenant.tenant().name() + "-encryption-config");
    backupFixture.backups.delete(backup);
  }

  @Test
  void aManifestThatOmitsKeepLeavesItAsItWas() {
    String schedule = schedule(MovingTenant.create(sandbox, 0), 30);

    backupFixture.schedules.patch(schedule, "{spec: {keep: null}}");

    backupFixture.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    assertThat(backupFixture.schedules.get(schedule).at("/status/keep").asInt()).isEqualTo(30);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBackupThatIsCreatedAgainFindsItsArchive(boolean withAnnotations) {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    JsonNode first = backupFixture.backUp(tenant.tenant().name());
    ETCD.run("del", "/" + tenant.schema() + "/kept");
    tenant.write(ETCD, "later").text();

    JsonNode again = createAgain(first, withAnnotations);

    for (String field : List.of("phase", "archive", "sha256", "cluster", "keyID", "keys", "time")) {
      assertThat(again.path("status").path(field)).isEqualTo(first.path("status").path(field));
    }
    assertRestores(tenant, again);
    assertThat(tenant.keysIn(ETCD)).doesNotContain("later");
  }

  @Test
  void aBackupThatComesBackAfterItsArchiveHasGoneDoesNotRunAgain() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    JsonNode first = backupFixture.backUp(tenant.tenant().name());
    backupFixture.s3.delete(sandbox.namespace, archive(first));

    JsonNode status = createAgain(first, true).path("status");

    assertThat(status.path("phase").asText()).isEqualTo("Failed");
    assertThat(status.path("message").asText()).contains(archive(first));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tenant: absent", "location: absent", "keySecret: {name: absent}"})
  void aScheduleThatLacksSomethingIsNotReady(String field) {
    String schedule = schedule(MovingTenant.create(sandbox, 0), 1);

    backupFixture.schedules.patch(schedule, "{spec: {%s}}".formatted(field));

    JsonNode ready = backupFixture.schedules.awaitCondition(schedule, "Ready", "Waiting");
    assertThat(ready.path("status").asText()).isEqualTo("False");
    assertThat(ready.path("message").asText()).contains("absent");
  }

  @Test
  void aLocationSaysWhetherItsCredentialsWork() {
    sandbox.secrets.create(
        Manifests.secret(
            "wrong",
            SecretData.EMPTY
                .with("AWS_ACCESS_KEY_ID", Seaweed.ACCESS_KEY)
                .with("AWS_SECRET_ACCESS_KEY", "mistyped")));
    String location = locationAt(backupFixture.s3.address.url());
    BackupFixture.LOCATIONS.awaitCondition(location, "Ready", "Usable");

    BackupFixture.LOCATIONS.patch(location, "{spec: {s3: {credentialsSecret: {name: wrong}}}}");

    assertThat(BackupFixture.LOCATIONS.awaitCondition(location, "Ready", "Unusable").toString())
        .contains("SignatureDoesNotMatch")
        .doesNotContain("mistyped", Seaweed.ACCESS_KEY);
  }

  private static String locationAt(String endpoint) {
    return Manifests.nameOf(
        BackupFixture.LOCATIONS.create(
            Manifests.merged(
                backupFixture.s3.location(TestHost.uniqueName("place"), sandbox.namespace),
                "{spec: {s3: {endpoint: '%s'}}}".formatted(endpoint))));
  }

  private static String order(MovingTenant tenant, String location) {
    return backupFixture.order(
        backupFixture.backups,
        "TenantBackup",
        "{tenant: %s, location: %s}".formatted(tenant.tenant().name(), location));
  }

  private static String awaitUnfinished(String backup, String cause) {
    Supplier<JsonNode> status = () -> backupFixture.backups.get(backup).path("status");
    JsonNode seen =
        Eventually.patiently()
            .until(
                status::get,
                now ->
                    now.path("phase").asText().equals("Completed")
                        || (now.has("message") && now.path("message").asText().contains(cause)));
    assertThat(seen.path("phase").asText()).as("%s", seen).isIn("Pending", "Running");
    return seen.path("message").asText();
  }

  /** Writes what an API server writes when it starts on an empty store. */
  private static void start(MovingTenant tenant, String digit) {
    ETCD.run(
        "put",
        "/" + tenant.schema() + "/namespaces/kube-system",
        "{\"metadata\": {\"uid\": \"00000000-0000-0000-0000-00000000000%s\"}}".formatted(digit));
  }

  private static MovingTenant deleteAndApplyAgain(TestTenant tenant) {
    sandbox.tenants.delete(tenant.name());
    sandbox.deployments.erase(tenant.name());
    sandbox.tenants.awaitGone(tenant.name());
    sandbox.deployments.erase(tenant.name());
    tenant.collectGarbage();
    sandbox.create(Manifests.tenant(tenant.name(), "{controlPlane: {deployment: {replicas: 0}}}"));
    sandbox.tenants.awaitCondition(tenant.name(), "Ready", "Sleeping");
    return new MovingTenant(tenant, tenant.schema());
  }

  private static String version(MovingTenant tenant) {
    return tenant.tenant().get().at("/spec/kubernetes/version").asText();
  }

  private static String schedule(MovingTenant tenant, int keep) {
    String schedule =
        backupFixture.order(
            backupFixture.schedules,
            "TenantBackupSchedule",
            "{tenant: %s, location: s3, keep: %d, schedule: '59 0 1 1 *'}"
                .formatted(tenant.tenant().name(), keep));
    backupFixture.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    return schedule;
  }

  /** Makes the schedule believe that it has missed that minute of the year. */
  private static JsonNode runAt(String schedule, int minute) {
    backupFixture.schedules.patch(schedule, "{spec: {suspend: true}}");
    backupFixture.schedules.awaitCondition(schedule, "Ready", "Suspended");
    backupFixture.schedules.patch(
        schedule + "/status", "{status: {lastScheduled: '2001-01-01T00:00:00Z'}}");
    backupFixture.schedules.patch(
        schedule, "{spec: {suspend: false, schedule: '%d 0 1 1 *'}}".formatted(minute));
    String name =
        Eventually.patiently()
            .until(
                () ->
                    backupFixture.backups.names().stream()
                        .filter(made -> made.matches(schedule + "-[0-9]{4}0101-000" + minute))
                        .toList(),
                made -> made.size() == 1)
            .get(0);
    return backupFixture.backups.awaitHolding(name, "{status: {phase: Completed}}");
  }

  private static boolean isStored(JsonNode backup) {
    return backupFixture.s3.has(sandbox.namespace, archive(backup));
  }

  /** As a backup of the management cluster does, or without annotations, as GitOps does. */
  private static JsonNode createAgain(JsonNode backup, boolean withAnnotations) {
    ObjectNode copy = backup.deepCopy();
    copy.remove("status");
    copy.withObjectProperty("metadata")
        .retain(withAnnotations ? List.of("name", "annotations") : List.of("name"));
    backupFixture.backups.delete(Manifests.nameOf(backup));
    return BackupFixture.awaitEnd(
        backupFixture.backups, Manifests.nameOf(backupFixture.backups.create(copy)), () -> {});
  }

  private static void assertRestores(MovingTenant tenant, JsonNode backup) {
    JsonNode status =
        backupFixture.restore(tenant.tenant().name(), "backup: " + Manifests.nameOf(backup));
    assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Completed");
    assertThat(tenant.keysIn(ETCD)).contains("kept");
  }
}
