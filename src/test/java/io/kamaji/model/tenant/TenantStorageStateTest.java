package io.kamaji.model.tenant;

import static io.kamaji.model.Manifests.resource;
import static io.kamaji.model.Manifests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.Annotations;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each of these tenants asks for the DataStore "default" in its spec. */
class TenantStorageStateTest {
  private static final String BOUND = "status: {storage: {dataStoreName: main}}";
  private static final String PROVISIONED =
      "status: {storage: {dataStoreName: main, setup: {schema: s, user: u}}}";
  private static final String FROM_BACKUP =
      annotated(Annotations.DATASTORE_SCHEMA + ": s, " + Annotations.DATASTORE_USER + ": u");
  private static final String MIGRATING_FROM = annotated(Annotations.MIGRATING_FROM + ": source");
  private static final String OVERRIDES =
      spec(
          "dataStoreOverrides",
          "[{resource: /events, dataStore: events}, {resource: /pods, dataStore: pods}]");

  private static TenantStorageState state(String... edits) {
    return new TenantStorageState(resource(edits));
  }

  private static String annotated(String entries) {
    return "metadata: {annotations: {" + entries + "}}";
  }

  private static String claiming(String stores) {
    return annotated(Annotations.OTHER_DATASTORES + ": '" + stores + "'");
  }

  private static String migration(String phase) {
    return "status: {storage: {migration: {source: main, target: next, phase: " + phase + "}}}";
  }

  @Test
  void theBoundStoreIsOneThatAnOperatorRecorded() {
    assertThat(state().boundStore()).isEmpty();
    assertThat(state(FROM_BACKUP).boundStore()).isEmpty();
    assertThat(state(BOUND).boundStore()).contains("main");
    assertThat(state(BOUND, FROM_BACKUP, MIGRATING_FROM).boundStore()).contains("main");
    assertThat(state(FROM_BACKUP, MIGRATING_FROM).boundStore()).contains("source");
    assertThat(state(MIGRATING_FROM).boundStore()).isEmpty();
  }

  @Test
  void theSpecNamesTheMainStoreOnlyUntilOneIsBound() {
    assertThat(state().boundOrRequestedStore()).contains("default");
    assertThat(state(BOUND).boundOrRequestedStore()).contains("main");
    assertThat(state("spec: null").boundOrRequestedStore()).isEmpty();
  }

  @Test
  void theSpecsStoreHasDataOnlyForATenantFromABackup() {
    assertThat(state().mainStoreWithData()).isEmpty();
    assertThat(state(FROM_BACKUP).mainStoreWithData()).contains("default");
    assertThat(state(BOUND).mainStoreWithData()).contains("main");
    assertThat(state(PROVISIONED, "spec: null").mainStoreWithData()).contains("main");
  }

  @Test
  void requiredStoresIncludeOverridesAndARunningMigrationButNoCopy() {
    assertThat(state(OVERRIDES).requiredStores()).isEmpty();
    assertThat(state(FROM_BACKUP, OVERRIDES).requiredStores())
        .containsExactly("default", "events", "pods");
    assertThat(state(PROVISIONED, claiming("copy"), migration("Copying")).requiredStores())
        .containsExactly("main", "next");
    assertThat(state(PROVISIONED, claiming("next"), migration("Failed")).requiredStores())
        .containsExactly("main");
  }

  @Test
  void podsUseOnlyTheBoundStoreAndClaimedOverrides() {
    assertThat(state(BOUND).storesUsedByPods()).isEmpty();
    assertThat(state(FROM_BACKUP).storesUsedByPods()).isEmpty();
    assertThat(
            state(PROVISIONED, OVERRIDES, claiming("copy,events,next"), migration("Copying"))
                .storesUsedByPods())
        .containsExactly("main", "events");
  }

  @Test
  void otherClaimsComeFromStatusAndTheAnnotationButNotFromTheSpec() {
    String inStatus = "status: {storage: {otherDataStores: [old, copy]}}";

    assertThat(state(PROVISIONED, OVERRIDES).otherClaimedStores()).isEmpty();
    assertThat(state(PROVISIONED, inStatus, claiming("next,,main,copy")).otherClaimedStores())
        .containsExactly("copy", "next", "old");
  }

  @Test
  void claimingAStoreKeepsTheEarlierClaims() {
    TenantStorageState state = state(PROVISIONED, claiming("old"));

    assertThat(state.annotationClaiming(List.of("next", "old")))
        .isEqualTo(Map.of(Annotations.OTHER_DATASTORES, "next,old"));
    assertThat(state.annotationClaiming(List.of())).isEmpty();
  }

  @Test
  void aSleeperThatLostItsStatusStillCountsAsHavingServed() {
    assertThat(state(PROVISIONED).hasServed()).isFalse();
    assertThat(state(PROVISIONED, annotated(Annotations.CONFIGURED + ": 'true'")).hasServed())
        .isTrue();
  }
}
