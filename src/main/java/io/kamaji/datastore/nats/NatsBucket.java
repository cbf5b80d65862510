package io.kamaji.datastore.nats;

import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.nats.client.Connection;
import io.nats.client.JetStreamManagement;
import io.nats.client.JetStreamOptions;
import io.nats.client.Message;
import io.nats.client.PurgeOptions;
import io.nats.client.api.KeyValueConfiguration;
import io.nats.client.api.MessageGetRequest;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.PublishAck;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import io.nats.client.api.StreamState;
import io.nats.client.impl.Headers;
import io.nats.client.impl.NatsMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;

/** A key-value bucket, through the stream that holds it. */
record NatsBucket(NatsClient nats, String name) {
  /** The header that marks a message as a key's deletion. */
  static final String OPERATION = "KV-Operation";

  static final JetStreamOptions OPTIONS =
      JetStreamOptions.builder().requestTimeout(NatsClient.DEADLINE).build();

  String stream() {
    return "KV_" + name;
  }

  String subject(String key) {
    return "$KV." + name + "." + key;
  }

  Optional<StreamInfo> find() {
    return nats.callUnless(
        connection -> streams(connection).getStreamInfo(stream()), NatsClient.ErrorCode.NO_STREAM);
  }

  StreamInfo info() {
    return find().orElseThrow(() -> new StoreException("bucket \"" + name + "\" does not exist"));
  }

  StreamState state() {
    return info().getStreamState();
  }

  void create(String description, int history) {
    StreamConfiguration settings =
        KeyValueConfiguration.builder(name)
            .description(description)
            .maxHistoryPerKey(history)
            .build()
            .getBackingConfig();
    nats.call(connection -> streams(connection).addStream(settings));
  }

  /** Changes the stream's settings, unless they are already as wanted. */
  void configure(UnaryOperator<StreamConfiguration.Builder> change) {
    changedBy(change)
        .ifPresent(wanted -> nats.call(connection -> streams(connection).updateStream(wanted)));
  }

  /** The settings after the change, unless it changes nothing. */
  Optional<StreamConfiguration> changedBy(UnaryOperator<StreamConfiguration.Builder> change) {
    StreamConfiguration present = info().getConfiguration();
    StreamConfiguration wanted = change.apply(StreamConfiguration.builder(present)).build();
    return wanted.toJson().equals(StreamConfiguration.builder(present).build().toJson())
        ? Optional.empty()
        : Optional.of(wanted);
  }

  void delete() {
    nats.callUnless(
        connection -> streams(connection).deleteStream(stream()), NatsClient.ErrorCode.NO_STREAM);
  }

  /** Removes every message before this one, which need not exist yet. */
  void purgeBefore(long sequence) {
    PurgeOptions before = PurgeOptions.builder().sequence(sequence).build();
    nats.call(connection -> streams(connection).purgeStream(stream(), before));
  }

  /**
   * The key's last message, from the stream's leader. The library's own call may ask a replica that
   * lags, and caches settings by stream name across different servers.
   */
  Optional<MessageInfo> last(String key) {
    return nats.callUnless(
        connection -> {
          Message reply =
              connection.request(
                  "$JS.API.STREAM.MSG.GET." + stream(),
                  MessageGetRequest.lastForSubject(subject(key)).serialize(),
                  NatsClient.DEADLINE);
          if (reply == null) {
            throw new IOException("no answer");
          }
          return new MessageInfo(reply, stream(), false).throwOnHasError();
        },
        NatsClient.ErrorCode.NO_MESSAGE,
        NatsClient.ErrorCode.NO_STREAM);
  }

  /** As {@link KineRecord#decode}, but without its exception, which may quote the value. */
  Optional<StoredKey> decode(String which, byte[] message, Duration age) {
    try {
      return KineRecord.decode(message, age);
    } catch (IllegalArgumentException e) {
      throw new StoreException(which + " of bucket \"" + name + "\" is not in kine's form");
    }
  }

  Message put(String key, Headers headers, byte[] value) {
    return NatsMessage.builder().subject(subject(key)).headers(headers).data(value).build();
  }

  /** Returns false if the server refuses the message with the expected error. */
  boolean publish(Message message, NatsClient.ErrorCode expected) {
    return nats.callUnless(connection -> connection.jetStream(OPTIONS).publish(message), expected)
        .isPresent();
  }

  /** Sends them all before it waits for the first acknowledgement. */
  void publish(List<Message> messages) {
    nats.call(
        connection -> {
          Duration deadline = NatsClient.DEADLINE.multipliedBy(6);
          List<CompletableFuture<Message>> replies =
              messages.stream().map(sent -> connection.requestWithTimeout(sent, deadline)).toList();
          for (CompletableFuture<Message> reply : replies) {
            try {
              new PublishAck(reply.get()).throwOnHasError();
            } catch (ExecutionException e) {
              throw new IOException(e);
            }
          }
          return true;
        });
  }

  static JetStreamManagement streams(Connection connection) throws IOException {
    return connection.jetStreamManagement(OPTIONS);
  }
}
