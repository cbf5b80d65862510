package io.kamaji.it.backup;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.RightsWebhooks;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.pki.Digests;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Backups and restores give a requester nothing that their own rights do not. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BackupRightsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final BackupFixture BACKUP_FIXTURE = new BackupFixture(SANDBOX);
  private static final String ORDERS =
      "{apiGroups: [kamaji.clastix.io], resources: [tenantbackups, tenantbackupschedules,"
          + " tenantrestores], verbs: [create]}";
  private static final String SECRETS = "{apiGroups: [''], resources: [secrets], verbs: [get]}";
  private static final List<String> BACKED_UP =
      List.of(
          "key", "a-ca", "a-front-proxy-ca-certificate", "a-sa-certificate", "a-encryption-config");
  private static final String FILE = "file: {tokenSHA256: '%s'}".formatted("a".repeat(64));
  private static final JsonNode BACKUP = order("TenantBackup", "location: s3");
  private static final JsonNode SCHEDULE =
      order("TenantBackupSchedule", "location: s3, schedule: '0 0 29 2 *'");
  private static final JsonNode RESTORE = order("TenantRestore", "backup: b");

  @BeforeAll
  static void checkRights() {
    RightsWebhooks.register(SANDBOX);
  }

  @AfterAll
  static void removeOrders() {
    Stream.of(BACKUP_FIXTURE.schedules, BACKUP_FIXTURE.backups).forEach(Resources::eraseAll);
  }

  @ParameterizedTest
  @FieldSource("BACKED_UP")
  void aBackupAndAScheduleNeedEachSecretThatTheyUse(String withheld) {
    Requester user =
        requester(
            tenants("get"),
            secrets(BACKED_UP.stream().filter(name -> !name.equals(withheld)).toList()));

    assertDenied(user.on(BACKUP_FIXTURE.backups).tryCreate(BACKUP), "to get", "Secret");
    assertDenied(user.on(BACKUP_FIXTURE.schedules).tryCreate(SCHEDULE), "to get", "Secret");
  }

  @Test
  void thoseSecretsAndTheTenantAreAllThatTheyNeed() {
    assertDenied(
        requester(SECRETS).on(BACKUP_FIXTURE.backups).tryCreate(BACKUP),
        "get the TenantControlPlane");

    Requester user = requester(tenants("get"), secrets(BACKED_UP));
    user.on(BACKUP_FIXTURE.backups).tryCreate(BACKUP).accepted();
    user.on(BACKUP_FIXTURE.schedules).tryCreate(SCHEDULE).accepted();
  }

  @Test
  void anEditOfASchedulesSpecNeedsTheSame() {
    String edits =
        "{apiGroups: [kamaji.clastix.io], resources: [tenantbackups, tenantbackupschedules], verbs:"
            + " [patch]}";
    Requester editor = requester(edits);
    String schedule = Manifests.nameOf(BACKUP_FIXTURE.schedules.create(SCHEDULE));
    JsonNode knownKey =
        Manifests.yaml("{spec: {keySecret: {name: a-datastore-config, key: DB_SCHEMA}}}");

    assertDenied(
        editor.on(BACKUP_FIXTURE.schedules).tryPatch(schedule, knownKey), "to get", "Secret");
    editor.on(BACKUP_FIXTURE.schedules).patch(schedule, "{metadata: {labels: {team: a}}}");
    requester(edits, tenants("get"), SECRETS)
        .on(BACKUP_FIXTURE.schedules)
        .tryPatch(schedule, knownKey)
        .accepted();
  }

  @Test
  void aFileNeedsTheRightToReachTheOperatorsPod() {
    JsonNode backup = order("TenantBackup", FILE);
    JsonNode restore = order("TenantRestore", FILE);
    String proxy = "{apiGroups: [''], resources: [pods/proxy], verbs: [%s]}";
    Requester fetcher = requester(tenants("get, create"), SECRETS, proxy.formatted("get"));
    Requester sender = requester(tenants("get, create"), SECRETS, proxy.formatted("update"));

    fetcher.on(BACKUP_FIXTURE.backups).tryCreate(backup).accepted();
    assertDenied(sender.on(BACKUP_FIXTURE.backups).tryCreate(backup), "pods/proxy");
    sender.on(BACKUP_FIXTURE.restores).tryCreate(restore).accepted();
    assertDenied(fetcher.on(BACKUP_FIXTURE.restores).tryCreate(restore), "pods/proxy");
  }

  @Test
  void aFileGoesOnceAndOnlyToWhoeverShowsItsToken() {
    SANDBOX.secrets.create(
        Manifests.secret("key", SecretData.EMPTY.with("key", BackupFixture.KEY)));
    String token = "known only to the plugin";
    String hash = Digests.sha256(token);
    String backup =
        BACKUP_FIXTURE.order(
            BACKUP_FIXTURE.backups,
            "TenantBackup",
            "{tenant: %s, file: {tokenSHA256: '%s'}}"
                .formatted(MovingTenant.create(SANDBOX, 0).tenant().name(), hash));
    JsonNode offered =
        BACKUP_FIXTURE.backups.awaitHolding(backup, "{status: {phase: AwaitingTransfer}}");
    Function<Map<String, String>, Integer> fetch =
        headers ->
            Http.secure(SANDBOX.operator().webhook, Webhooks.authorities().get(0), headers)
                .get(FileTransfer.PATH + offered.at("/metadata/uid").asText())
                .code();

    assertThat(fetch.apply(Map.of())).isEqualTo(404);
    assertThat(fetch.apply(Map.of(FileTransfer.HEADER, hash))).isEqualTo(404);
    assertThat(fetch.apply(Map.of(FileTransfer.HEADER, token))).isEqualTo(200);
    BACKUP_FIXTURE.backups.awaitHolding(backup, "{status: {phase: Completed}}");
    assertThat(fetch.apply(Map.of(FileTransfer.HEADER, token))).isEqualTo(404);
  }

  @Test
  void onlyWhoeverControlsAScheduleMayCountABackupAsItsOwn() {
    JsonNode labelled =
        Manifests.merged(BACKUP, "{metadata: {labels: {kamaji.clastix.io/schedule: nightly}}}");
    String ofSchedules = "{apiGroups: [kamaji.clastix.io], resources: [%s], verbs: [%s]}";

    assertDenied(
        requester(tenants("get"), SECRETS).on(BACKUP_FIXTURE.backups).tryCreate(labelled),
        "kamaji.clastix.io/schedule");
    for (String right :
        List.of(
            ofSchedules.formatted("tenantbackupschedules", "patch"),
            // The operator's own.
            ofSchedules.formatted("tenantbackupschedules/status", "update"))) {
      requester(tenants("get"), SECRETS, right)
          .on(BACKUP_FIXTURE.backups)
          .tryCreate(labelled)
          .accepted();
    }
  }

  @Test
  void aRestoreNeedsTheNamespacesSecretsAndTheRightToCreateItsTenant() {
    // The operator opens an archive with its own copy of the key if the named Secret is missing.
    assertDenied(
        requester(tenants("create"), secrets(BACKED_UP))
            .on(BACKUP_FIXTURE.restores)
            .tryCreate(RESTORE),
        "get every Secret");
    assertDenied(
        requester(SECRETS).on(BACKUP_FIXTURE.restores).tryCreate(RESTORE),
        "create TenantControlPlanes");

    requester(tenants("create"), SECRETS).on(BACKUP_FIXTURE.restores).tryCreate(RESTORE).accepted();
  }

  @Test
  void overwritingNeedsTheRightsToChangeAndDeleteTheTenant() {
    JsonNode overwrite = order("TenantRestore", "backup: b, overwrite: true");

    for (String verbs : List.of("create, patch", "create, delete")) {
      assertDenied(
          requester(tenants(verbs), SECRETS).on(BACKUP_FIXTURE.restores).tryCreate(overwrite),
          "spec.overwrite");
    }
    requester(tenants("create, patch, delete"), SECRETS)
        .on(BACKUP_FIXTURE.restores)
        .tryCreate(overwrite)
        .accepted();
  }

  @Test
  void puttingKeysBackNeedsTheRightToCreateSecrets() {
    JsonNode keysOnly = order("TenantRestore", "backup: b, keysOnly: true");

    assertDenied(
        requester(tenants("create"), SECRETS).on(BACKUP_FIXTURE.restores).tryCreate(keysOnly),
        "spec.keysOnly");
    requester(SECRETS.replace("[get]", "[get, create]"))
        .on(BACKUP_FIXTURE.restores)
        .tryCreate(keysOnly)
        .accepted();
  }

  @Test
  void aLocationSendsOnlyCredentialsThatItsAuthorCouldRead() {
    JsonNode withKeys =
        location("credentialsSecret: {namespace: %s, name: key}".formatted(SANDBOX.namespace));
    JsonNode withToken =
        location(
            "webIdentity: {roleARN: 'arn:aws:iam::1:role/backups', endpoint:"
                + " 'https://sts.example.com'}");
    Requester reader = requester(secrets(List.of("key")));
    Requester minter =
        requester("{apiGroups: [''], resources: [serviceaccounts/token], verbs: [create]}");
    Resources roles = new Resources("/apis/rbac.authorization.k8s.io/v1/clusterroles");
    Resources bindings = new Resources("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings");
    String name = SANDBOX.namespace;
    try {
      roles.create(
          Manifests.yaml(
              "{metadata: {name: %s}, rules: [{apiGroups: [kamaji.clastix.io], resources: [backuplocations], verbs: [create]}]}"
                  .formatted(name)));
      bindings.create(
          Manifests.yaml(
              """
              metadata: {name: %1$s}
              roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
              subjects: [{kind: Group, name: 'system:serviceaccounts:%1$s'}]
              """
                  .formatted(name)));

      eventually(() -> reader.on(BackupFixture.LOCATIONS).tryCreate(withKeys).accepted());
      minter.on(BackupFixture.LOCATIONS).tryCreate(withToken).accepted();
      assertDenied(minter.on(BackupFixture.LOCATIONS).tryCreate(withKeys), "credentialsSecret");
      assertDenied(reader.on(BackupFixture.LOCATIONS).tryCreate(withToken), "webIdentity");
    } finally {
      bindings.erase(name);
      roles.erase(name);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void theRightsHoldWhileTheOperatorIsDown() {
    SANDBOX.operator().close();

    Http.Answer answer = requester(tenants("get")).on(BACKUP_FIXTURE.backups).tryCreate(BACKUP);
    assertThat(answer.body()).contains("failed calling webhook");
    requester(tenants("get"), SECRETS).on(BACKUP_FIXTURE.backups).tryCreate(BACKUP).accepted();
  }

  private static void assertDenied(Http.Answer answer, String... causes) {
    assertThat(answer.refusal()).contains("denied the request").contains(causes);
  }

  private static Requester requester(String... rules) {
    return Requester.with(SANDBOX, "[" + ORDERS + ", " + String.join(", ", rules) + "]");
  }

  private static String tenants(String verbs) {
    return "{apiGroups: [kamaji.clastix.io], resources: [tenantcontrolplanes], verbs: [%s]}"
        .formatted(verbs);
  }

  private static String secrets(List<String> names) {
    return "{apiGroups: [''], resources: [secrets], resourceNames: %s, verbs: [get]}"
        .formatted(names);
  }

  private static JsonNode order(String kind, String fields) {
    return Manifests.merged(
        BackupFixture.manifest(kind, "unused", "{tenant: a, " + fields + "}"),
        "{metadata: {name: '', generateName: order-}}");
  }

  private static JsonNode location(String login) {
    return Manifests.yaml(
        """
        apiVersion: kamaji.clastix.io/v1alpha1
        kind: BackupLocation
        metadata: {name: never-stored}
        spec: {namespaces: ['*'], s3: {endpoint: 'https://s3.example.com', bucket: b, %s}}
        """
            .formatted(login));
  }
}
