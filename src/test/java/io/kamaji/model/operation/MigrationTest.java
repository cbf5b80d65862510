package io.kamaji.model.operation;

import static io.kamaji.model.Manifests.NOW;
import static io.kamaji.model.Manifests.dataStore;
import static io.kamaji.model.Manifests.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStoreSpec.Kind;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.MigrationStatus.Phase;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.MigrationRules;
import java.time.Instant;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationTest {
  private static final String MOVING =
      "{spec: {dataStore: b}, status: {storage: {dataStoreName: a}}}";

  @ParameterizedTest
  @CsvSource({"1h30m, 5400", "' 90s', 90", "soon, 300", "0, 300", "-1s, 300"})
  void theTimeoutIsTheAnnotationsIfThatIsADuration(String text, int seconds) {
    Migration copying = in(Phase.Copying, annotated(Annotations.MIGRATION_TIMEOUT, text));

    assertThat(copying.isOverdue(NOW.plusSeconds(seconds))).isFalse();
    assertThat(copying.isOverdue(NOW.plusSeconds(seconds + 1))).isTrue();
  }

  @Test
  void stoppingHasWhatTheCopyLeftOfTheTimeoutAndStartingItsOwn() {
    Migration copying = in(Phase.Copying, "{}");
    Instant later = NOW.plusSeconds(200);

    assertThat(
            new Migration(copying.tenant(), copying.next(Phase.Stopping, later))
                .isOverdue(NOW.plusSeconds(301)))
        .isTrue();
    assertThat(
            new Migration(copying.tenant(), copying.next(Phase.Starting, later))
                .isOverdue(NOW.plusSeconds(301)))
        .isFalse();
  }

  @Test
  void aFailureStandsUntilTheSpecOrTheRetryAnnotationChanges() {
    MigrationStatus failed = in(Phase.Failed, annotated(Annotations.RETRY_MIGRATION, "1")).status();
    Predicate<String> stands =
        edit ->
            new Migration(
                    resource(MOVING, annotated(Annotations.RETRY_MIGRATION, "1"), edit), failed)
                .awaitsRetry();

    assertThat(stands)
        .accepts("{}")
        .rejects(
            annotated(Annotations.RETRY_MIGRATION, "2"),
            "spec: {dataStore: c}",
            "spec: {dataStore: a}");
  }

  @Test
  void aTenantRestoredInTheMiddleOfAMoveHasItsDataInTheSource() {
    TenantControlPlane restored =
        resource(
            "spec: {dataStore: b}",
            annotated(Annotations.MIGRATING_FROM, "a"),
            annotated(Annotations.DATASTORE_SCHEMA, "s"),
            annotated(Annotations.DATASTORE_USER, "u"));

    assertThat(new TenantStorageState(restored).boundOrRequestedStore()).contains("a");
    assertThat(Migration.wantedTarget(restored)).contains("b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NATS | b | etcd | {} | only to and from NATS
          MySQL | b | NATS | {} | only to and from NATS
          etcd | a | etcd | {} | has an endpoint of a
          etcd | b | etcd | {dataStoreOverrides: [{resource: /events, dataStore: b}]} | dataStoreOverrides
          etcd | b | MySQL | {controlPlane: {deployment: {extraArgs: {apiServer: [--etcd-prefix=/x]}}}} | --etcd-prefix
          """)
  void aMoveThatWouldLoseDataIsRefused(
      Kind from, String target, Kind to, String spec, String cause) {
    TenantStorageState tenant = new TenantStorageState(resource("spec: " + spec));

    assertThatThrownBy(
            () -> MigrationRules.checkTarget(tenant, dataStore("a", from), dataStore(target, to)))
        .hasMessageStartingWith("spec.dataStore: ")
        .hasMessageContaining(cause);
  }

  private static Migration in(Phase phase, String edit) {
    TenantControlPlane tenant = resource(MOVING, edit);
    return new Migration(
        tenant, new Migration(tenant, Migration.begin(tenant, "b", NOW)).next(phase, NOW));
  }

  private static String annotated(String key, String value) {
    return "metadata: {annotations: {%s: '%s'}}".formatted(key, value);
  }
}
