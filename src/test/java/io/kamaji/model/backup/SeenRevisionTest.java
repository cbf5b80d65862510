package io.kamaji.model.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SeenRevisionTest {
  private static final Instant BACKUP = Instant.parse("2030-01-01T00:00:00Z");
  private static final Instant LOSS = BACKUP.plusSeconds(60);

  @Test
  void aStoredRecordBoundsEveryRevisionThatItCoversAndIsSeldomWritten() {
    SeenRevision stored = etcd("a", 5);
    int writes = 0;
    for (long revision = 5; revision < 10_000_000; revision += 997) {
      SeenRevision now = stored.then(etcd("a", revision), LOSS);
      if (!now.isCoveredBy(stored)) {
        stored = now;
        writes++;
      }
      assertThat(stored.bound(BACKUP, Optional.empty())).isGreaterThan(revision + 9000);
    }
    assertThat(writes).isLessThan(200);
  }

  @Test
  void anEtcdThatHasLostNothingNeedsNoMargin() {
    assertThat(etcd("a", 500).bound(BACKUP, Optional.of(etcd("a", 700)))).isEqualTo(700);
  }

  @Test
  void anEtcdThatCameBackEmptyIsKnownEvenOnceItHasOvertakenTheRecord() {
    SeenRevision reborn = etcd("b", 700);

    assertThat(etcd("a", 500).bound(BACKUP, Optional.of(reborn))).isEqualTo(20_500);
    SeenRevision after =
        etcd("a", 500).then(reborn, LOSS).then(etcd("b", 800), LOSS.plusSeconds(9));
    assertThat(after.bound(BACKUP, Optional.of(etcd("b", 900)))).isEqualTo(20_500);
    assertThat(after.bound(LOSS.plusSeconds(1), Optional.of(etcd("b", 900)))).isEqualTo(900);
  }

  @Test
  void aNamesakeLowersNothingAndAMoveRaisesNothing() {
    SeenRevision original = SeenRevision.first("old", "sql", "", 50_000);

    assertThat(original.then(SeenRevision.first("new", "sql", "", 3), LOSS).floor())
        .isEqualTo(150_000);
    assertThat(original.then(SeenRevision.first("old", "etcd", "a", 50_001), LOSS).floor())
        .isZero();
  }

  @Test
  void theStoredFormOpens() {
    Map<String, String> data =
        Map.of(
            "tenantUID",
            "uid",
            "dataStore",
            "etcd",
            "epoch",
            "a",
            "seen",
            "5",
            "floor",
            "0",
            "lostAt",
            "1970-01-01T00:00:00Z");

    assertThat(SeenRevision.read(data)).contains(etcd("a", 5));
    assertThat(etcd("a", 5).data()).isEqualTo(data);
    assertThat(SeenRevision.read(Map.of("seen", "many"))).isEmpty();
  }

  private static SeenRevision etcd(String epoch, long revision) {
    return SeenRevision.first("uid", "etcd", epoch, revision);
  }
}
