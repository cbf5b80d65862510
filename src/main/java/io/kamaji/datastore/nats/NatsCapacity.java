package io.kamaji.datastore.nats;

import io.kamaji.datastore.Footprint;
import io.nats.client.Connection;
import io.nats.client.api.AccountStatistics;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.util.Optional;

/** Whether a bucket, once emptied, and its account can take an import. */
record NatsCapacity(NatsBucket bucket) {
  /** A message's subject and its record in the file store. */
  private static final int BYTES_A_MESSAGE = 200;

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
    AccountStatistics account =
        bucket.nats().call(connection -> NatsBucket.streams(connection).getAccountStatistics());
    long replicas = settings.map(StreamConfiguration::getReplicas).orElse(1);
    long held = stream.map(info -> info.getStreamState().getByteCount()).orElse(0L);
    long accountLimit = account.getLimits().getMaxStorage();
    long room =
        Math.min(
            settings
                .map(StreamConfiguration::getMaxBytes)
                .filter(most -> most > 0)
                .orElse(Long.MAX_VALUE),
            accountLimit > 0
                ? (accountLimit - account.getStorage()) / replicas + held
                : Long.MAX_VALUE);
    long needed = footprint.bytes() + footprint.keys() * BYTES_A_MESSAGE;
    return needed > room
        ? Optional.of(
            "the bucket and its account have room for %d bytes, and about %d are needed"
                .formatted(room, needed))
        : Optional.empty();
  }
}
