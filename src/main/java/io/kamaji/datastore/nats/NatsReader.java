package io.kamaji.datastore.nats;

import io.kamaji.datastore.StoreException;
import io.nats.client.JetStreamSubscription;
import io.nats.client.Message;
import io.nats.client.PullSubscribeOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.api.DeliverPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Hands out the last message of each key, once. The library's own fetch is not used: it counts a
 * message before it queues it, and so can end a batch without the last one.
 *
 * @param count how many keys the bucket had when this was opened
 */
record NatsReader(NatsClient nats, String stream, JetStreamSubscription messages, long count)
    implements AutoCloseable {
  private static final int BATCH_BYTES = 16 << 20;

  static NatsReader open(NatsBucket bucket) {
    ConsumerConfiguration latest =
        ConsumerConfiguration.builder()
            .name("kamaji-" + UUID.randomUUID())
            .filterSubject(bucket.subject(">"))
            .deliverPolicy(DeliverPolicy.LastPerSubject)
            .ackPolicy(AckPolicy.None)
            .memStorage(true)
            .numReplicas(1)
            .inactiveThreshold(Duration.ofMinutes(5))
            .build();
    NatsClient nats = bucket.nats();
    String stream = bucket.stream();
    return nats.call(
        connection -> {
          ConsumerInfo made = NatsBucket.streams(connection).addOrUpdateConsumer(stream, latest);
          PullSubscribeOptions bound = PullSubscribeOptions.fastBind(stream, made.getName());
          JetStreamSubscription messages =
              connection.jetStream(NatsBucket.OPTIONS).subscribe(null, bound);
          return new NatsReader(nats, stream, messages, made.getNumPending());
        });
  }

  /** The next batch. It is bounded by count, as a server may skip a message at a limit in bytes. */
  List<Message> next(long most) {
    return nats.call(
        connection -> {
          int size = (int) Math.min(most, Math.max(1, BATCH_BYTES / connection.getMaxPayload()));
          messages.pull(size);
          List<Message> batch = new ArrayList<>();
          while (batch.size() < size) {
            Message next = messages.nextMessage(NatsClient.DEADLINE);
            if (next == null) {
              throw new IOException("no message came");
            }
            batch.add(next);
          }
          return batch;
        });
  }

  @Override
  public void close() {
    try {
      nats.call(
          connection -> {
            if (messages.isActive()) {
              messages.unsubscribe();
            }
            return NatsBucket.streams(connection)
                .deleteConsumer(stream, messages.getConsumerName());
          });
    } catch (StoreException e) {
      // The server drops an idle consumer by itself, and this must not hide why a scan failed.
    }
  }
}
