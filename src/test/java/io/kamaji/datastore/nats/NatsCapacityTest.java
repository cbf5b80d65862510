package io.kamaji.datastore.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nats.client.api.AccountStatistics;
import io.nats.client.impl.NatsMessage;
import org.junit.jupiter.api.Test;

/** The server counts every replica as used storage. A tier's limit is for one replica. */
class NatsCapacityTest {
  @Test
  void aTierIsFullOnlyWhenEachReplicaHasReachedItsLimit() {
    assertThat(NatsCapacity.lackOfRoomIn(tiered(1_500_000))).isEmpty();
    assertThat(NatsCapacity.lackOfRoomIn(tiered(2_999_000)).orElseThrow())
        .contains("1000000 bytes");
  }

  /** Otherwise a restore would empty the bucket for an archive that cannot fit. */
  @Test
  void aTiersLimitBoundsTheRoomForAnImport() {
    assertThat(NatsCapacity.freeBytesPerReplica(tiered(1_500_000), 3)).hasValue(500_000);
    assertThat(NatsCapacity.freeBytesPerReplica(tiered(1_500_000), 1)).isEmpty();
  }

  @Test
  void anAccountsOneLimitIsSharedByTheReplicas() {
    AccountStatistics flat =
        account("{\"storage\": 400000, \"limits\": {\"max_storage\": 1000000}}");

    assertThat(NatsCapacity.freeBytesPerReplica(flat, 3)).hasValue(200_000);
    assertThat(NatsCapacity.lackOfRoomIn(flat)).isEmpty();
  }

  private static AccountStatistics tiered(long used) {
    return account(
        """
        {"storage": %d, "limits": {"max_storage": 0}, "tiers": {
          "R1": {"storage": 0, "limits": {"max_storage": -1}},
          "R3": {"storage": %1$d, "limits": {"max_storage": 1000000}}}}
        """
            .formatted(used));
  }

  private static AccountStatistics account(String json) {
    return new AccountStatistics(
        NatsMessage.builder().subject("reply").data(json.getBytes(UTF_8)).build());
  }
}
