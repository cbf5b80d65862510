package io.kamaji.model.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.StoreFailure;
import io.kamaji.value.StoreHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreVerdictsTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final DataStore store = Manifests.dataStore("default", DataStoreSpec.Kind.etcd);

  StoreVerdictsTest() {
    store.getMetadata().setGeneration(1L);
  }

  @Test
  void aBlipChangesNothingButANewStoresFirstFailureShowsAtOnce() {
    assertThat(report(failing(StoreFailure.Unreachable, Duration.ZERO)).conditions())
        .anyMatch(condition -> condition.getReason().equals("Unreachable"));

    DataStoreStatus healthy = report(answering());

    assertThat(healthy.ready()).isTrue();
    assertThat(report(failing(StoreFailure.NoQuorum, Duration.ofSeconds(4)))).isEqualTo(healthy);
    assertThat(report(StoreVerdicts.beingProbed(store))).isEqualTo(healthy);
  }

  @ParameterizedTest
  @CsvSource({"Unreachable, false", "LoginRefused, false", "ReadOnly, true", "NoQuorum, true"})
  void onlyTheStoresOwnWordIsItsTenantsOutage(StoreFailure failure, boolean outage) {
    report(answering());

    assertThat(report(failing(failure, LONG)).ready()).isFalse();
    assertThat(
            StoreOutage.among(List.of(store), Manifests.resource(), Optional.empty()).isPresent())
        .isEqualTo(outage);
  }

  @ParameterizedTest
  @CsvSource({"NOSPACE", "CORRUPT"})
  void anAlarmStandsWhenAnEditLocksTheOperatorOut(String alarm) {
    assertThat(report(answering(alarm)).ready()).isFalse();
    store.getMetadata().setGeneration(2L);
    report(StoreVerdicts.beingProbed(store));
    report(failing(StoreFailure.LoginRefused, LONG));

    assertThat(
            StoreOutage.among(
                    List.of(store),
                    Manifests.resource(),
                    Optional.of(Verdict.no("Waiting", "A move waits.")))
                .orElseThrow()
                .message())
        .contains(alarm, "A move waits.");
  }

  @Test
  void kamajisWordStandsUntilTheFirstAnswerButNotAfterAnEdit() {
    assertThat(report(StoreVerdicts.beingProbed(store)).ready()).isFalse();

    store.setStatus(
        new DataStoreStatus(1L, true, List.of(), List.of(), null, null, List.of(), null, null));
    assertThat(report(StoreVerdicts.beingProbed(store)).ready()).isTrue();

    store.getMetadata().setGeneration(2L);
    assertThat(report(StoreVerdicts.beingProbed(store)).ready()).isFalse();
  }

  private Map<String, Verdict> failing(StoreFailure failure, Duration lasting) {
    return StoreVerdicts.failing(store, failure, "cause", lasting);
  }

  private static Map<String, Verdict> answering(String... alarms) {
    return StoreVerdicts.answering(
        new StoreHealth(
            List.of(), true, List.of(), List.of(alarms), true, Optional.empty(), Optional.empty()));
  }

  private DataStoreStatus report(Map<String, Verdict> verdicts) {
    long generation = store.getMetadata().getGeneration();
    Conditions writer = new Conditions(store.conditions(), generation, Instant.EPOCH);
    store.setStatus(
        new DataStoreStatus(
            generation,
            StoreVerdicts.isReady(store, verdicts),
            List.of(),
            verdicts.entrySet().stream()
                .map(entry -> writer.of(entry.getKey(), entry.getValue()))
                .toList(),
            null,
            null,
            List.of(),
            null,
            null));
    return store.getStatus();
  }
}
