package io.kamaji.it.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A migration between two real etcds, with each way in which it can fail. */
class MigrationStepsIT {
  private static final String TARGET = "target";

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  private final Etcd source = Etcd.shared(Etcd.CURRENT);
  private final Etcd target = Etcd.shared(Etcd.OLD);

  @BeforeAll
  static void addTarget() {
    addStore(TARGET, Etcd.shared(Etcd.OLD).address);
  }

  @Test
  void thereAndBackRevivesNothingAndDeletionCleansBothStores() {
    MovingTenant moving = MovingTenant.create(SANDBOX, 0);
    moving.write(source, "doomed").text();
    long seen = revisionOf(source);

    moving.moveTo(TARGET);

    moving.awaitStorage("{otherDataStores: [default], migration: {keysCopied: 2}}");
    assertThat(moving.keysIn(target)).containsExactly("doomed", "kept");
    assertThat(revisionOf(target)).isGreaterThan(seen);
    assertThat(moving.write(source, "late").refusal()).contains("permission denied");
    target.run("del", "/" + moving.schema() + "/doomed");
    moving.write(target, "new").text();

    moving.moveTo(Sandbox.DEFAULT_STORE);

    assertThat(moving.keysIn(source)).containsExactly("kept", "new");
    SANDBOX.tenants.delete(moving.tenant().name());
    SANDBOX.tenants.awaitGone(moving.tenant().name());
    assertThat(Stream.of(source, target).flatMap(etcd -> etcd.keys("").stream()))
        .filteredOn(key -> key.contains(moving.schema()))
        .containsOnly("kamaji/retired-schemas/" + moving.schema());
  }

  @Test
  void podsThatDoNotStopInTimeEndTheMoveUntilItIsAskedForAgain() {
    MovingTenant moving = frozen();

    moving.annotate(Annotations.MIGRATION_TIMEOUT, "1ms");

    assertThat(moving.awaitFailure())
        .contains("old pods did not stop", Annotations.RETRY_MIGRATION);
    moving.awaitPodsOn(source);
    moving.annotate(Annotations.MIGRATION_TIMEOUT, "5m");
    moving.annotate(Annotations.RETRY_MIGRATION, "1");
    moving.awaitPhase("Stopping");
    assertThat(moving.keysIn(target)).containsExactly("afterwards", "kept");
    moving.askFor(Sandbox.DEFAULT_STORE);
  }

  @Test
  void aCopyThatHasLostKeysByTheTimeThePodsStopIsNotUsed() {
    MovingTenant moving = frozen();
    target.run("del", "/" + moving.schema() + "/kept");
    moving.letPodsStop();

    assertThat(moving.awaitFailure()).contains("the target has changed since the copy");
    moving.awaitPodsOn(source);
  }

  @Test
  void settingTheSpecBackGivesTheMoveUp() {
    MovingTenant moving = frozen();

    moving.askFor(Sandbox.DEFAULT_STORE);

    moving.awaitPhase("Abandoned");
    moving.awaitPodsOn(source);
    moving.write(source, "afterwards").text();
    assertThat(moving.tenant().get().at("/metadata/annotations").has(Annotations.MIGRATING_FROM))
        .isFalse();
  }

  @Test
  void podsThatNeverStartOnTheTargetSendTheTenantBack() {
    MovingTenant moving = startingOnTarget();

    giveUpOnNewPods(moving);

    assertThat(moving.awaitFailure()).contains("no pod became ready");
    moving.awaitPodsOn(source);
  }

  @Test
  void aTargetThatLosesTheCopyBeforeAPodStartsSendsTheTenantBack() {
    MovingTenant moving = startingOnTarget();
    target.run("del", "--prefix", "/" + moving.schema() + "/");

    giveUpOnNewPods(moving);

    assertThat(moving.awaitFailure()).contains("no pod became ready");
    moving.awaitPodsOn(source);
    assertThat(moving.keysIn(source)).contains("kept");
  }

  @Test
  void aTenantThatHasWrittenToTheTargetNeverGoesBack() {
    MovingTenant moving = startingOnTarget();
    moving.write(target, "acknowledged").text();

    giveUpOnNewPods(moving);

    moving.awaitStorage("{dataStoreName: target, migration: {phase: Starting}}");
    moving.awaitPodsOn(target);
    moving.write(target, "afterwards").text();
    assertThat(moving.tenant().awaitWaiting("Migrating")).contains("stays there");
  }

  @Test
  void theSourceUnderAnotherNameIsNotEmptied() {
    addStore("alias", new HostPort("localhost", source.address.port()));
    MovingTenant moving = MovingTenant.create(SANDBOX, 0);

    moving.askFor("alias");

    assertThat(moving.tenant().awaitWaiting("MigrationWaiting")).contains("the same store");
    moving.write(source, "meanwhile").text();
    assertThat(moving.keysIn(source)).containsExactly("kept", "meanwhile");
  }

  @Test
  void keysThatNobodyClaimsInTheTargetAreClearedOnlyOnTheUsersWord() {
    MovingTenant moving = MovingTenant.create(SANDBOX, 0);
    target.run("put", "/" + moving.schema() + "/stale", "data");

    moving.askFor(TARGET);

    assertThat(moving.tenant().awaitWaiting("MigrationWaiting"))
        .contains(Annotations.CLEANUP_PRIOR_MIGRATION);
    moving.write(source, "meanwhile").text();
    assertThat(moving.keysIn(target)).containsExactly("stale");
    moving.annotate(Annotations.CLEANUP_PRIOR_MIGRATION, "true");
    moving.finishMove(TARGET);
    assertThat(moving.keysIn(target)).containsExactly("kept", "meanwhile");
  }

  @Test
  void aSourceThatCannotFenceIsNotCopied() {
    try (Etcd open = new Etcd(Etcd.CURRENT)) {
      addStore("open", open.address);
      MovingTenant moving = MovingTenant.create(SANDBOX, 0);
      moving.moveTo("open");

      moving.askFor(TARGET);

      assertThat(moving.tenant().awaitWaiting("MigrationFailed")).contains("auth must be on");
      assertThat(moving.keysIn(target)).isEmpty();
    }
  }

  @Test
  void kamajisUnfinishedJobIsEndedAndItsCopyReplaced() {
    MovingTenant moving = MovingTenant.create(SANDBOX, 0);
    Resources jobs = SANDBOX.in("/apis/batch/v1", "jobs");
    String job = "migrate-" + moving.tenant().get().at("/metadata/uid").asText();
    jobs.create(
        Manifests.yaml(
            "{metadata: {name: %s}, spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: migrate, image: any}]}}}}"
                .formatted(job)));
    moving.annotate(Annotations.ADOPTED, "2020-01-01T00:00:00Z");
    target.run("put", "/" + moving.schema() + "/stale", "data");

    moving.askFor(TARGET);

    assertThat(moving.tenant().awaitWaiting("MigrationWaiting")).contains("Job");
    jobs.awaitHolding(job, "{metadata: {finalizers: [foregroundDeletion]}}");
    jobs.erase(job);
    moving.finishMove(TARGET);
    assertThat(moving.keysIn(target)).containsExactly("kept");
  }

  @Test
  void annotationsThatNameAnothersSchemaCopyNothing() {
    MovingTenant victim = MovingTenant.create(SANDBOX, 0);
    String forged =
        "{metadata: {annotations: {%s: default, %s: %s, %s: %3$s}}}"
            .formatted(
                Annotations.MIGRATING_FROM,
                Annotations.DATASTORE_SCHEMA,
                victim.schema(),
                Annotations.DATASTORE_USER);

    SANDBOX
        .create(Manifests.merged(Manifests.tenant("forger", "{dataStore: target}"), forged))
        .awaitWaiting("NameRefused");

    SANDBOX.awaitEarlierPasses();
    assertThat(SANDBOX.tenants.get("forger").at("/status/storage/migration").isMissingNode())
        .isTrue();
    assertThat(victim.keysIn(target)).isEmpty();
  }

  @Test
  void aTenantWhoseStoreNeverAnsweredJustTurnsToAnother() {
    SANDBOX.addDataStore("dead", List.of(TestHost.freeAddress()));
    TestTenant tenant = SANDBOX.create(Manifests.tenant("turning", "{dataStore: dead}"));
    tenant.awaitWaiting("DataStoreUnreachable");

    tenant.patch("{spec: {dataStore: target}}");

    tenant.awaitSettled();
    assertThat(target.users()).contains(tenant.schema());
  }

  private MovingTenant frozen() {
    MovingTenant moving = MovingTenant.create(SANDBOX, 1);
    moving.askFor(TARGET);
    moving.awaitPhase("Stopping");
    assertThat(moving.write(source, "frozen").refusal()).contains("permission denied");
    assertThat(moving.tenant().get().at("/status/kubernetesResources/version/status").asText())
        .isEqualTo("Migrating");
    return moving;
  }

  private MovingTenant startingOnTarget() {
    MovingTenant moving = frozen();
    moving.letPodsStop();
    moving.awaitPodsOn(target);
    return moving;
  }

  private static void giveUpOnNewPods(MovingTenant moving) {
    moving.annotate(Annotations.MIGRATION_TIMEOUT, "1ms");
    moving.awaitPhase("Returning");
    moving.letPodsStop();
  }

  private static void addStore(String name, HostPort address) {
    SANDBOX.addDataStore(name, List.of(address));
    Resources.DATASTORES.awaitCondition(name, DataStoreStatus.REACHABLE, "Reachable");
  }

  private static long revisionOf(Etcd etcd) {
    return Json.parse(etcd.run("get", "any", "--write-out=json")).at("/header/revision").asLong();
  }
}
