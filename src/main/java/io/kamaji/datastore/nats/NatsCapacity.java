package io.kamaji.datastore.nats;

import io.kamaji.datastore.Footprint;
import io.nats.client.Connection;
import io.nats.client.api.AccountStatistics;
import io.nats.client.api.AccountTier;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Whether an account has room: for a tenant's writes, or for an import into an emptied bucket. */
record NatsCapacity(NatsBucket bucket) {
  /** What the file store adds to each message: its subject and its record. */
  private static final int BYTES_A_MESSAGE = 200;

  /** A write that would pass the limit is refused, so a full account stays a little below it. */
  private static final int LEAST_ROOM = 16 * 1024;

  private static final int MOST_REPLICAS = 5;

  /**
   * An account has one storage limit, or one for each tier: R1, R3 and so on. Used storage always
   * counts every replica, but a tier's limit is for one of them.
   */
  private record Quota(long limit, long freeBytes) {
    static Quota of(AccountStatistics account, int replicas) {
      AccountTier tier = account.getTiers().get("R" + replicas);
      if (tier == null) {
        long limit = account.getLimits().getMaxStorage();
        return new Quota(limit, limit - account.getStorage());
      }
      long limit = tier.getLimits().getMaxStorage();
      return new Quota(limit, limit * replicas - tier.getStorageBytes());
    }
  }

  /** A sentence for the DataStore's status, if the account or one of its tiers is full. */
  static Optional<String> lackOfRoomIn(AccountStatistics account) {
    return IntStream.rangeClosed(1, MOST_REPLICAS)
        .mapToObj(replicas -> Quota.of(account, replicas))
        .filter(quota -> quota.limit() > 0 && quota.freeBytes() < LEAST_ROOM)
        .findFirst()
        .map(
            quota ->
                "the NATS account has used up its %d bytes of storage; raise its JetStream limit"
                    .formatted(quota.limit()));
  }

  /** Empty if no limit applies to a stream with this many replicas. */
  static OptionalLong freeBytesPerReplica(AccountStatistics account, int replicas) {
    Quota quota = Quota.of(account, replicas);
    return quota.limit() > 0 ? OptionalLong.of(quota.freeBytes() / replicas) : OptionalLong.empty();
  }

  Optional<String> objectionTo(Footprint footprint) {
    Optional<StreamInfo> stream = bucket.find();
    Optional<StreamConfiguration> settings = stream.map(StreamInfo::getConfiguration);
    long largest =
        Math.min(
            bucket.nats().call(Connection::getMaxPayload),
            settings
                .map(StreamConfiguration::getMaximumMessageSize)
                .filter(size -> size > NatsData.FENCED)
                .orElse(Integer.MAX_VALUE));
    if (footprint.largestBytes() > largest) {
      return Optional.of(
          "key %s takes %d bytes, and the server's max_payload and the bucket allow %d"
              .formatted(footprint.largestKey(), footprint.largestBytes(), largest));
    }
    AccountStatistics account = bucket.nats().account();
    int replicas = settings.map(StreamConfiguration::getReplicas).orElse(1);
    long held = stream.map(info -> info.getStreamState().getByteCount()).orElse(0L);
    OptionalLong free = freeBytesPerReplica(account, replicas);
    long room =
        Math.min(
            settings
                .map(StreamConfiguration::getMaxBytes)
                .filter(most -> most > 0)
                .orElse(Long.MAX_VALUE),
            free.isPresent() ? free.getAsLong() + held : Long.MAX_VALUE);
    long needed = footprint.bytes() + footprint.keys() * BYTES_A_MESSAGE;
    return needed > room
        ? Optional.of(
            "the bucket and its account have room for %d bytes, and about %d are needed"
                .formatted(room, needed))
        : Optional.empty();
  }
}
