package io.kamaji.datastore.nats;

import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.nats.client.Message;
import io.nats.client.PublishOptions;
import io.nats.client.api.StreamState;
import io.nats.client.impl.Headers;
import io.nats.client.impl.NatsMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the last message of each key, in pages of about the same size in bytes. */
record NatsScan(NatsBucket bucket) {
  private static final int PAGE_BYTES = 2 << 20;
  private static final int MOST_KEYS = 1000;
  private static final int MOST_ATTEMPTS = 20;

  /** Reads without a snapshot, so a key that is written meanwhile may be missed or seen twice. */
  void read(Runnable pace, Consumer<List<StoredKey>> pages) {
    try (NatsReader reader = NatsReader.open(bucket)) {
      drain(reader, reader.count(), Long.MAX_VALUE, pace, pages);
    }
  }

  /**
   * Deletes as kine does: a tombstone for the watchers, then the bucket's own marker. Neither is
   * written if the key has changed meanwhile.
   */
  void removeExpired(Runnable pace) {
    try (NatsReader reader = NatsReader.open(bucket)) {
      for (long left = reader.count(); left > 0; ) {
        for (Message message : reader.next(left)) {
          if (left-- % MOST_KEYS == 0) {
            pace.run();
          }
          if (live(message).filter(key -> key.secondsLeft() == 1).isPresent()) {
            removeIfExpired(message);
          }
        }
      }
    }
  }

  /**
   * Reads a snapshot. The server does not say at which revision a reader starts, so this retries
   * until no write has come while one was being opened.
   */
  void readOneRevision(Consumer<List<StoredKey>> pages) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      StreamState before = bucket.state();
      try (NatsReader reader = NatsReader.open(bucket)) {
        if (bucket.state().getLastSequence() == before.getLastSequence()) {
          drain(reader, before.getSubjectCount(), before.getLastSequence(), () -> {}, pages);
          return;
        }
      }
    }
    throw changing();
  }

  private void drain(
      NatsReader reader,
      long count,
      long revision,
      Runnable pace,
      Consumer<List<StoredKey>> pages) {
    List<StoredKey> page = new ArrayList<>();
    long bytes = 0;
    pace.run();
    for (long left = count; left > 0; ) {
      for (Message message : reader.next(left)) {
        left--;
        // The key's message at the snapshot has left its short history, and this is a later one.
        if (message.metaData().streamSequence() > revision) {
          throw changing();
        }
        for (StoredKey key : live(message).stream().toList()) {
          page.add(key);
          bytes += key.value().size();
        }
        if (bytes >= PAGE_BYTES || page.size() == MOST_KEYS) {
          pages.accept(page);
          page = new ArrayList<>();
          bytes = 0;
          pace.run();
        }
      }
    }
    if (!page.isEmpty()) {
      pages.accept(page);
    }
  }

  private void removeIfExpired(Message message) {
    long revision = message.metaData().streamSequence();
    Headers marker = new Headers().put(NatsBucket.OPERATION, "DEL");
    KineRecord.tombstoneIfExpired(message.getData(), revision, age(message))
        .flatMap(tombstone -> publishAfter(revision, message, new Headers(), tombstone))
        .ifPresent(written -> publishAfter(written, message, marker, new byte[0]));
  }

  /** Writes the message's key if it is still at this revision, and returns the new revision. */
  private Optional<Long> publishAfter(long revision, Message of, Headers headers, byte[] value) {
    Message next =
        NatsMessage.builder().subject(of.getSubject()).headers(headers).data(value).build();
    PublishOptions unchanged =
        PublishOptions.builder().expectedLastSubjectSequence(revision).build();
    return bucket
        .nats()
        .callUnless(
            connection ->
                connection.jetStream(NatsBucket.OPTIONS).publish(next, unchanged).getSeqno(),
            NatsClient.ErrorCode.CHANGED_MEANWHILE);
  }

  private static Duration age(Message message) {
    return Duration.between(message.metaData().timestamp().toInstant(), Instant.now());
  }

  private Optional<StoredKey> live(Message message) {
    if (message.hasHeaders() && message.getHeaders().containsKey(NatsBucket.OPERATION)) {
      return Optional.empty();
    }
    return bucket.decode(
        "message " + message.metaData().streamSequence(), message.getData(), age(message));
  }

  private StoreException changing() {
    return new StoreException(
        "bucket \"" + bucket.name() + "\" changes faster than it can be read");
  }
}
