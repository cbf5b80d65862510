package io.kamaji.cli.manager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YoungGenerationTest {
  private static final long MIB = 1 << 20;

  private final List<String> sizes = new ArrayList<>();
  private YoungGeneration young = inHeapOf(307);
  private long total;
  private Duration cost = Duration.ZERO;

  @Test
  void aCostlyShrinkIsNotRepeatedEachMinute() {
    cost = Duration.ofMillis(800);

    for (int minute = 0; minute < 10; minute++) {
      ticks(4, 2);
      ticks(236, 0);
    }

    assertThat(sizes).containsExactly("10%", "1%", "collected", "10%", "1%", "collected", "10%");
  }

  @Test
  void staysSmallWhileCollectionsAreRare() {
    ticks(100, 1);
    ticks(100, 0);

    assertThat(sizes).isEmpty();
  }

  @Test
  void growsOnceForABurstAndShrinksOnceAfterIt() {
    ticks(200, 2);
    ticks(YoungGeneration.TICKS_UNTIL_SMALL - 1, 0);
    assertThat(sizes).containsExactly("10%");

    ticks(200, 0);
    assertThat(sizes).containsExactly("10%", "1%", "collected");
  }

  @Test
  void shrinksAlthoughAnIdleFleetCollectsNowAndThen() {
    ticks(1, 2);
    for (int round = 0; round < 10; round++) {
      ticks(20, 0);
      ticks(1, 1);
    }

    assertThat(sizes).containsExactly("10%", "1%", "collected");
  }

  @ParameterizedTest
  @CsvSource({"153, 12%, 2%", "1228, 3%, 1%", "40000, 1%, 1%"})
  void takesAShareThatSuitsTheHeap(long mib, String busy, String idle) {
    young = inHeapOf(mib);
    ticks(1, 2);
    ticks(YoungGeneration.TICKS_UNTIL_SMALL, 0);

    assertThat(sizes).containsExactly(busy, idle, "collected");
  }

  private YoungGeneration inHeapOf(long mib) {
    return new YoungGeneration(
        mib * MIB,
        share -> sizes.add(share + "%"),
        () -> {
          sizes.add("collected");
          return cost;
        });
  }

  private void ticks(int count, int collectionsEach) {
    for (int tick = 0; tick < count; tick++) {
      total += collectionsEach;
      young.tick(total);
    }
  }
}
