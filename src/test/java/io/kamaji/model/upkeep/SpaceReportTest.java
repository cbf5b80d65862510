package io.kamaji.model.upkeep;

import static io.kamaji.model.upkeep.Samples.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.SpaceStatus;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Conditions;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpaceReportTest {

  @Test
  void statusIgnoresTheRiseAndFallOfHistoryButNotRealGrowth() {
    SpaceStatus reported = SpaceReport.space(null, Samples.of(100, 60));

    assertThat(SpaceReport.space(reported, Samples.of(108, 100))).isEqualTo(reported);
    assertThat(SpaceReport.space(reported, Samples.of(120, 100)).size()).isEqualTo(120 * MIB);
    assertThat(SpaceReport.space(reported, Samples.of(60, 60)).size()).isEqualTo(60 * MIB);
  }

  @Test
  void aStoreThatWasNearlyFullMustFallWellBelowTheLineToHaveRoomAgain() {
    DataStore store = Manifests.dataStore("any", DataStoreSpec.Kind.etcd);
    assertThat(SpaceReport.room(store, Samples.of(900, 750)).holds()).isTrue();

    Condition full =
        new Conditions(List.of(), 1, Manifests.NOW)
            .of(DataStoreStatus.HAS_ROOM, SpaceReport.room(store, Samples.of(900, 810)));
    store.setStatus(
        new DataStoreStatus(1L, true, List.of(), List.of(full), null, null, List.of(), null, null));

    assertThat(SpaceReport.room(store, Samples.of(900, 750)).reason()).isEqualTo("NearlyFull");
    assertThat(SpaceReport.room(store, Samples.of(900, 690)).holds()).isTrue();
  }
}
