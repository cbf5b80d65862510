package io.kamaji.backup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapCeilingTest {
  private long usedMib;
  private long peakMib;
  private int collections;

  @ParameterizedTest
  @CsvSource({"20, 61, 24", "200, 301, 9"})
  void garbageIsCollectedBeforeItPilesUp(long liveMib, long peak, int expectedCollections) {
    usedMib = liveMib;
    HeapCeiling ceiling =
        new HeapCeiling(
            () -> usedMib << 20,
            () -> {
              collections++;
              usedMib = liveMib;
            });

    for (int streamed = 0; streamed < 1000; streamed++) {
      ceiling.check();
      peakMib = Math.max(peakMib, ++usedMib);
    }

    assertThat(peakMib).isEqualTo(peak);
    assertThat(collections).isEqualTo(expectedCollections);
  }
}
