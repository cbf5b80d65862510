package io.kamaji.model.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.model.Manifests;
import io.kamaji.value.StoreUsage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaTest {
  @ParameterizedTest
  @CsvSource({
    // keys and MiB in status, keys and MiB measured, whether status changes
    "20000, 100, 21999, 109, false",
    "20000, 100, 22000, 100, true",
    "20000, 100, 20000, 110, true",
    "20000, 100, 18000, 100, true",
    "300, 1, 900, 3, false",
    "300, 1, 1300, 1, true"
  })
  void statusFollowsAMoveOfATenthThatIsMoreThanNoise(
      long keys, long size, long newKeys, long newSize, boolean news) {
    assertThat(quota("null", keys, size << 20).isNews(new StoreUsage(newKeys, newSize << 20), true))
        .isEqualTo(news);
  }

  @Test
  void crossingALimitIsNewsHoweverSmallTheMove() {
    assertThat(quota("{keys: 5000}", 5000, 0).isNews(new StoreUsage(5001, 0), true)).isTrue();
    assertThat(quota("{keys: 5000}", 5001, 0).isNews(new StoreUsage(5000, 0), true)).isTrue();
    assertThat(quota("{keys: 5000}", 5001, 0).isNews(new StoreUsage(5002, 0), true)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{size: 1Ki} | 1024 | false",
        "{size: 1Ki} | 1025 | true",
        "{size: 1000} | 1001 | true",
        "{size: 1000E} | 1001 | false",
        "{keys: 9} | 0 | true",
        "{} | 1001 | false"
      })
  void aQuotaIsExceededOnlyAboveALimit(String limits, long bytes, boolean exceeded) {
    assertThat(quota(limits, 10, bytes).isExceeded()).isEqualTo(exceeded);
  }

  private static Quota quota(String limits, long keys, long bytes) {
    return new Quota(
        Manifests.resource(
            Manifests.spec("dataStoreQuota", limits),
            "{status: {storage: {usage: {keys: %d, bytes: %d}}}}".formatted(keys, bytes)));
  }
}
