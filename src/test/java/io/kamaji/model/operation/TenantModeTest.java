package io.kamaji.model.operation;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.operation.TenantMode.Activity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TenantModeTest {
  private static final String DELETED = "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}";
  private static final String HELD = "metadata: {annotations: {kamaji.clastix.io/restoring: r/1}}";
  private static final String ASLEEP = "spec: {controlPlane: {deployment: {replicas: 0}}}";

  /** Every pair, written out apart from the table so that a change of either is noticed. */
  private static final String PAIRS =
      """
                        BACKUP RESTORE MIGRATE UPGRADE ROTATE DELETE
      DELETING          -      -       -       -       -      yes
      MIGRATING         -      -       yes     -       -      yes
      RESTORING         -      yes     -       -       -      yes
      MIGRATION_FAILED  yes    -       -       yes     yes    yes
      ASLEEP            yes    yes     yes     yes     yes    yes
      ROLLING_OUT       yes    -       -       yes     yes    yes
      SERVING           yes    yes     yes     yes     yes    yes
      """;

  @ParameterizedTest
  @EnumSource(Activity.class)
  void eachActivityAllowsWhatTheTableSaysAndAPauseOnlyBackups(Activity activity) {
    List<List<String>> rows =
        PAIRS.lines().map(line -> List.of(line.strip().split(" +", -1))).toList();
    List<String> row =
        rows.stream().filter(cells -> cells.get(0).equals(activity.name())).findAny().orElseThrow();
    assertThat(rows.get(0)).isEqualTo(Stream.of(Operation.values()).map(Operation::name).toList());

    for (Operation operation : Operation.values()) {
      boolean allowed = row.get(1 + rows.get(0).indexOf(operation.name())).equals("yes");
      for (boolean paused : List.of(false, true)) {
        TenantMode mode = new TenantMode(activity, paused, false, 1, false);
        boolean expected = allowed && (!paused || operation == Operation.BACKUP);
        assertThat(mode.allows(operation)).as("%s in %s", operation, mode).isEqualTo(expected);
        assertThat(mode.objectionTo(operation).isEmpty()).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Preparing, SERVING, 2",
    "Copying, MIGRATING, 2",
    "Stopping, MIGRATING, 0",
    "Starting, MIGRATING, 2",
    "Returning, MIGRATING, 0",
    "Failed, MIGRATION_FAILED, 2",
    "Completed, SERVING, 2",
    "Abandoned, SERVING, 2"
  })
  void aMoveHoldsTheTenantFromItsFreezeToItsEnd(String phase, Activity activity, int pods) {
    assertThat(mode(move(phase))).isEqualTo(new TenantMode(activity, false, false, pods, false));
  }

  @Test
  void deletionComesFirstThenAMoveThenARestoreAndARestoreAlwaysStopsThePods() {
    assertThat(mode(ASLEEP, HELD, move("Copying"), DELETED).activity())
        .isEqualTo(Activity.DELETING);
    assertThat(mode(HELD, move("Starting")))
        .isEqualTo(new TenantMode(Activity.MIGRATING, false, false, 0, false));
    assertThat(mode(HELD, move("Preparing")))
        .isEqualTo(new TenantMode(Activity.RESTORING, false, false, 0, false));
    assertThat(mode(ASLEEP)).isEqualTo(new TenantMode(Activity.ASLEEP, false, false, 0, false));
  }

  @ParameterizedTest
  @CsvSource({"2, 2, 2, SERVING", "2, 2, 1, SERVING", "4, 2, 2, ROLLING_OUT", "4, 2, 0, SERVING"})
  void onlyOldPodsThatServeMakeARollout(int all, int updated, int ready, Activity activity) {
    Deployment deployment =
        Json.read(
            Manifests.yaml(
                "{metadata: {generation: 1}, spec: {replicas: 2}, status: {observedGeneration: 1, replicas: %d, updatedReplicas: %d, readyReplicas: %d}}"
                    .formatted(all, updated, ready)),
            Deployment.class);

    assertThat(TenantMode.of(Manifests.resource(), Optional.of(deployment), false).activity())
        .isEqualTo(activity);
  }

  private static String move(String phase) {
    return """
    spec: {dataStore: b}
    status: {storage: {dataStoreName: a, migration: {source: a, target: b, phase: %s, since: now}}}
    """
        .formatted(phase);
  }

  private static TenantMode mode(String... edits) {
    return TenantMode.of(Manifests.resource(edits), Optional.empty(), false);
  }
}
