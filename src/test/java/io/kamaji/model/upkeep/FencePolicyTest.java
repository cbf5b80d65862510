package io.kamaji.model.upkeep;

import static io.kamaji.model.Manifests.NOW;
import static io.kamaji.model.upkeep.Samples.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.kamaji.api.datastore.Restriction;
import io.kamaji.api.datastore.Restriction.Reason;
import io.kamaji.value.SpaceSample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FencePolicyTest {

  private static final long CEILING = 250 * MIB;
  private static final SpaceSample CALM = Samples.of(100, 100);

  private List<Restriction> restrictions = List.of();
  private Instant now = NOW;

  @Test
  void aTenantThatWritesTooFastIsFencedForLongerEachTimeButNeverBeyondTheWindow() {
    assertThat(step(CALM, load("a", 1, 250))).isEmpty();

    List<Long> minutes = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      Restriction fence = step(CALM, load("a", 1, 251), load("b", 1, 10)).get(0);
      assertThat(fence.reason()).isEqualTo(Reason.WriteRate);
      minutes.add(Duration.between(now, Instant.parse(fence.until())).toMinutes());
      now = Instant.parse(fence.until()).minusSeconds(1);
      assertThat(step(CALM, load("a", 1, 0))).containsExactly(fence);
      now = now.plusSeconds(1);
      assertThat(step(CALM, load("a", 1, 0))).isEmpty();
    }

    assertThat(minutes).containsExactly(1L, 2L, 4L, 5L, 5L);
    now = now.plus(Duration.ofMinutes(10));
    step(CALM, load("a", 1, 0));
    assertThat(restrictions).isEmpty();
  }

  @Test
  void inDangerOnlyTheHeaviestWriterIsFencedAndNobodyIfAllAreLight() {
    SpaceSample danger = Samples.of(900, 900);
    assertThat(step(danger, load("a", 1, 40), load("b", 1, 30))).isEmpty();
    assertThat(step(danger, load("a", 1, 60), load("b", 1, 90)))
        .extracting(Restriction::tenant, Restriction::reason)
        .containsExactly(tuple("b", Reason.StoreInDanger));
  }

  @Test
  void aTenantThatIsFoundOverTheCeilingMayStillRenewLeasesAndDelete() {
    assertThat(step(CALM, load("a", 400, 100))).isEmpty();
    assertThat(step(CALM, load("a", 400, 2))).isEmpty();
    step(CALM, load("a", 200, 2));
    assertThat(restrictions).isEmpty();
  }

  @Test
  void aFenceForSizeEndsAsSoonAsTheTenantFits() {
    step(CALM, load("a", 300, 0));
    assertThat(step(CALM, load("a", 320, 0)))
        .extracting(Restriction::reason)
        .containsExactly(Reason.Size);
    assertThat(step(CALM, new FencePolicy.Load("a", "a", Optional.empty(), 0))).hasSize(1);
    now = now.plusSeconds(2);
    assertThat(step(CALM, load("a", 250, 0))).isEmpty();
  }

  @Test
  void aTenantThatGrowsInEveryPauseCannotDoubleItsCeilingInAMonth() {
    long stored = 251;
    long written = 0;
    while (now.isBefore(NOW.plus(Duration.ofDays(30)))) {
      List<Restriction> fences = step(CALM, load("a", stored, written));
      if (fences.isEmpty()) {
        stored++;
        written++;
      } else {
        written = 0;
        now = Instant.parse(fences.get(0).until());
      }
    }
    assertThat(stored * MIB).isLessThan(2 * CEILING);
  }

  @Test
  void aBurstOfNewDataIsMeasuredBeforeTheTenantMayWriteAgain() {
    FencePolicy.Load unscanned = load("a", 1, 0);
    step(CALM, load("a", 1, 260));
    now = now.plusSeconds(120);
    assertThat(step(CALM, unscanned)).hasSize(1);

    assertThat(step(CALM, load("a", 261, 0))).isEmpty();
    assertThat(step(CALM, load("a", 261, 13)))
        .extracting(Restriction::reason)
        .containsExactly(Reason.Size);
  }

  @Test
  void aLargeTenantThatDoesNotGrowIsNeverFencedForLong() {
    step(CALM, load("a", 400, 0));
    for (int round = 0; round < 10; round++) {
      Instant until = Instant.parse(step(CALM, load("a", 400, 13)).get(0).until());
      assertThat(until).isEqualTo(now.plusSeconds(60));
      now = until;
      assertThat(step(CALM, load("a", 400, 0))).isEmpty();
    }
  }

  @Test
  void writesAreCountedOnlyWhileSomeTenantCouldBeNearALimit() {
    FencePolicy policy = new FencePolicy(CEILING, CALM, now);
    assertThat(policy.needsMeter(10 * MIB, List.of())).isFalse();
    assertThat(policy.needsMeter(50 * MIB, List.of())).isTrue();
    step(CALM, load("a", 300, 0));
    assertThat(policy.needsMeter(0, restrictions)).isTrue();
  }

  /** Returns the fences in force. */
  private List<Restriction> step(SpaceSample store, FencePolicy.Load... loads) {
    restrictions = new FencePolicy(CEILING, store, now).next(restrictions, List.of(loads));
    return restrictions.stream().filter(Restriction::fenced).toList();
  }

  private FencePolicy.Load load(String tenant, long storedMib, long writtenMib) {
    return new FencePolicy.Load(
        tenant,
        tenant,
        Optional.of(new FencePolicy.Stored(storedMib * MIB, now)),
        writtenMib * MIB);
  }
}
