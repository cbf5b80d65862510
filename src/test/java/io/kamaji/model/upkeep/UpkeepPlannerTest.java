package io.kamaji.model.upkeep;

import static io.kamaji.model.Manifests.NOW;
import static io.kamaji.model.upkeep.Samples.FOLLOWER;
import static io.kamaji.model.upkeep.Samples.LEADER;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.model.upkeep.UpkeepPlanner.Plan;
import io.kamaji.value.SpaceSample;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UpkeepPlannerTest {

  private static final Plan COMPACT = new Plan(true, List.of(), false);
  private static final Plan DEFRAGMENT = new Plan(false, List.of(FOLLOWER, LEADER), false);

  private final UpkeepPlanner planner = new UpkeepPlanner(NOW);

  @Test
  void aStoreNearItsQuotaIsCompactedAndThenDefragmentedWithTheLeaderLast() {
    assertThat(planner.next(Samples.of(690, 690), NOW)).isEmpty();
    assertThat(run(Samples.of(850, 850), 1)).contains(COMPACT);
    assertThat(run(Samples.of(850, 600), 2)).contains(DEFRAGMENT);
    assertThat(run(Samples.of(600, 600), 3)).isEmpty();
  }

  @Test
  void liveDataIsNotCompactedAgainUntilItHasGrown() {
    assertThat(run(Samples.of(750, 750), 0)).contains(COMPACT);
    assertThat(run(Samples.of(790, 790), 600)).isEmpty();
    assertThat(run(Samples.of(800, 800), 601)).contains(COMPACT);
  }

  @Test
  void aFullStoreGetsEverythingAtOnceAndRestsIfThatFreedNothing() {
    Plan everything = new Plan(true, List.of(FOLLOWER, LEADER), true);
    assertThat(planner.next(Samples.full(1000), NOW)).contains(everything);
    planner.ran(everything, Samples.full(1000), NOW, NOW.plusSeconds(60));

    assertThat(planner.next(Samples.full(1000), NOW.plusSeconds(300))).isEmpty();
    assertThat(planner.next(Samples.full(1000), NOW.plusSeconds(320))).contains(everything);

    planner.stayedFull();
    assertThat(planner.next(Samples.full(1000), NOW.plusSeconds(600))).isEmpty();
    assertThat(planner.next(Samples.full(1000), NOW.plusSeconds(620))).contains(everything);
  }

  @Test
  void anAlarmThatOutlivedItsCauseIsOnlyCleared() {
    assertThat(run(Samples.full(400), 0)).contains(new Plan(false, List.of(), true));
  }

  @Test
  void nothingIsDefragmentedWhileAMemberIsMissing() {
    SpaceSample incomplete = new SpaceSample(Samples.of(900, 100).members(), false, false);
    assertThat(run(incomplete, 0)).isEmpty();
  }

  @Test
  void theRiseAndFallOfHistoryCausesNoDefragmentation() {
    for (int minute = 0; minute < 60; minute++) {
      assertThat(run(Samples.of(200, 110 + minute % 5 * 22), minute * 60L)).isEmpty();
    }
  }

  @Test
  void spaceThatStaysFreeIsGivenBack() {
    assertThat(run(Samples.of(200, 150), 0)).isEmpty();
    assertThat(run(Samples.of(200, 150), 610)).contains(DEFRAGMENT);
    assertThat(run(Samples.of(150, 50), 620)).isEmpty();
    assertThat(run(Samples.of(150, 50), 1220)).contains(DEFRAGMENT);
  }

  private Optional<Plan> run(SpaceSample sample, long second) {
    Instant now = NOW.plusSeconds(second);
    Optional<Plan> plan = planner.next(sample, now);
    plan.ifPresent(found -> planner.ran(found, sample, now, now));
    return plan;
  }
}
