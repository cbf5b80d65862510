package io.kamaji.datastore.nats;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.value.StoreUsage;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.api.CompressionOption;
import io.nats.client.api.DiscardPolicy;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import io.nats.client.impl.Headers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Consumer;

/** The bucket that kine keeps a tenant in. A message's number in the stream is its revision. */
record NatsData(NatsBucket bucket) implements TenantData {
  // kine refuses a bucket whose settings differ from its own, even in the description.
  private static final String DESCRIPTION = "Holds kine key/values";
  private static final int HISTORY = 10;
  private static final Duration DUPLICATE_WINDOW = Duration.ofMinutes(2);

  /** A maximum message size that refuses every write. Sealing the stream could not be undone. */
  static final int FENCED = 1;

  private static final int UNLIMITED = -1;
  private static final String REVISION_BUMP = KineRecord.subjectOf("/kamaji/revision");
  private static final int MOST_IN_FLIGHT = 1000;

  /** With the bucket's name and a reply subject, it fits the default {@code max_control_line}. */
  private static final int LONGEST_SUBJECT = 3700;

  /** Whether kine or Kamaji may have made this bucket. Kamaji's have no description. */
  static boolean couldBeKines(StreamInfo stream) {
    String description = stream.getConfiguration().getDescription();
    return description == null || description.equals(DESCRIPTION);
  }

  /** Creates the bucket, or resets its settings to kine's, except for the number of replicas. */
  void ensureWritable() {
    if (bucket.find().isEmpty()) {
      bucket.create(DESCRIPTION, HISTORY);
    } else {
      bucket.configure(NatsData::withKinesSettings);
    }
  }

  boolean hasKinesSettings() {
    return bucket.find().isPresent() && bucket.changedBy(NatsData::withKinesSettings).isEmpty();
  }

  boolean isFenced() {
    return bucket
        .find()
        .filter(info -> info.getConfiguration().getMaximumMessageSize() == FENCED)
        .isPresent();
  }

  int replicas() {
    return bucket.info().getConfiguration().getReplicas();
  }

  boolean holdsData() {
    int bumps = bucket.last(REVISION_BUMP).isPresent() ? 1 : 0;
    return bucket
        .find()
        .filter(info -> info.getStreamState().getSubjectCount() > bumps)
        .isPresent();
  }

  @Override
  public void fence() {
    bucket.configure(settings -> settings.maximumMessageSize(FENCED));
    // A stream takes messages in order, so this one's refusal comes after every write in flight.
    if (acceptsWrites("")) {
      throw new StoreException("bucket \"" + bucket.name() + "\" still accepts writes");
    }
  }

  @Override
  public boolean acceptsWrites(String password) {
    return bucket.publish(revisionBump(), NatsClient.ErrorCode.TOO_LARGE);
  }

  @Override
  public long revision() {
    return bucket.state().getLastSequence();
  }

  @Override
  public long writesToReach(long revision) {
    long missing = Math.max(0, revision - revision());
    return holdsData() ? missing : Math.min(missing, 1);
  }

  @Override
  public void raiseRevision(long revision) {
    if (revision > revision() && !holdsData()) {
      bucket.purgeBefore(revision);
    }
    for (long missing = revision - revision(); missing > 0; missing = revision - revision()) {
      bucket.publish(Collections.nCopies((int) Math.min(missing, MOST_IN_FLIGHT), revisionBump()));
    }
  }

  @Override
  public void export(Consumer<List<StoredKey>> pages) {
    new NatsScan(bucket).readOneRevision(pages);
  }

  @Override
  public Optional<ByteString> find(String name) {
    return bucket
        .last(KineRecord.subjectOf(name))
        .map(MessageInfo::getData)
        .filter(message -> message.length > 0)
        .flatMap(message -> bucket.decode("a message", message, Duration.ZERO))
        .map(StoredKey::value);
  }

  @Override
  public void create(String name, ByteString value) {
    if (find(name).isEmpty()) {
      bucket.publish(List.of(put(new StoredKey(name, value, 0), Long.MAX_VALUE)));
    }
  }

  /** kine expires only keys that its own process wrote, not an import's or an earlier pod's. */
  @Override
  public void removeExpired(Runnable pace) {
    new NatsScan(bucket).removeExpired(pace);
  }

  @Override
  public void clear() {
    bucket.purgeBefore(revision() + 1);
    // kine does not start until it has read a message with the stream's last number.
    bucket.publish(List.of(revisionBump()));
  }

  @Override
  public Optional<String> objectionTo(StoredKey key) {
    return KineRecord.subjectOf(key.name()).length() > LONGEST_SUBJECT
        ? Optional.of("its name is too long for a subject on NATS")
        : Optional.empty();
  }

  @Override
  public long sizeOf(StoredKey key) {
    return KineRecord.encode(key).length;
  }

  @Override
  public Optional<String> objectionTo(Footprint footprint, long revision) {
    return new NatsCapacity(bucket).objectionTo(footprint);
  }

  @Override
  public Import startImport() {
    return page -> {
      long largest = bucket.nats().call(Connection::getMaxPayload);
      for (List<StoredKey> batch : Lists.partition(page, MOST_IN_FLIGHT)) {
        bucket.publish(batch.stream().map(key -> put(key, largest)).toList());
      }
    };
  }

  @Override
  public StoreUsage usage(Runnable pace) {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    new NatsScan(bucket).read(pace, page -> page.forEach(key -> sizes.accept(key.value().size())));
    return new StoreUsage(sizes.getCount(), sizes.getSum());
  }

  private static StreamConfiguration.Builder withKinesSettings(
      StreamConfiguration.Builder settings) {
    return settings
        .description(DESCRIPTION)
        .maxMessagesPerSubject(HISTORY)
        .discardPolicy(DiscardPolicy.New)
        .allowDirect(true)
        .maximumMessageSize(UNLIMITED)
        .maxBytes(UNLIMITED)
        .maxMessages(UNLIMITED)
        .maxAge(Duration.ZERO)
        .duplicateWindow(DUPLICATE_WINDOW)
        .compressionOption(CompressionOption.None);
  }

  private Message put(StoredKey key, long largest) {
    byte[] value = KineRecord.encode(key);
    if (value.length > largest) {
      throw new StoreException(
          "key "
              + key.name()
              + " is larger than the server's max_payload of "
              + largest
              + " bytes");
    }
    return bucket.put(KineRecord.subjectOf(key.name()), new Headers(), value);
  }

  /** Raises the revision unseen, by deleting a key that never exists. */
  private Message revisionBump() {
    return bucket.put(REVISION_BUMP, new Headers().put(NatsBucket.OPERATION, "DEL"), new byte[0]);
  }
}
