package io.kamaji.datastore.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.json.Json;
import io.nats.client.api.MessageInfo;
import io.nats.client.impl.Headers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The claims on an account's buckets. They share one key, so that one write decides a race. */
final class NatsClaims {
  static final String BUCKET = "kamaji-claims";

  private static final String KEY = "tenants";

  private record Value(List<StoredClaim> claims) {}

  /** The claims as read at one revision. */
  record Held(List<StoredClaim> claims, long revision) {
    Optional<StoredClaim> on(String schema) {
      return claims.stream().filter(claim -> claim.schema().equals(schema)).findFirst();
    }
  }

  private final NatsBucket bucket;

  NatsClaims(NatsClient nats) {
    bucket = new NatsBucket(nats, BUCKET);
  }

  Held read() {
    return bucket
        .last(KEY)
        .map(message -> new Held(parse(message), message.getSeq()))
        .orElse(new Held(List.of(), 0));
  }

  /** Sets or releases the claim on a schema, unless someone has written since the read. */
  boolean write(Held held, String schema, Optional<StoredClaim> wanted) {
    if (held.on(schema).equals(wanted)) {
      return true;
    }
    if (bucket.find().isEmpty()) {
      bucket.create("Says which tenant has this account", 1);
    }
    Stream<StoredClaim> others =
        held.claims().stream().filter(claim -> !claim.schema().equals(schema));
    return bucket.publish(
        bucket.put(
            KEY,
            new Headers()
                .put("Nats-Expected-Last-Subject-Sequence", Long.toString(held.revision())),
            Json.write(new Value(Stream.concat(others, wanted.stream()).toList())).getBytes(UTF_8)),
        NatsClient.ErrorCode.CHANGED_MEANWHILE);
  }

  private static List<StoredClaim> parse(MessageInfo message) {
    byte[] value = message.getData();
    // An administrator has deleted the key.
    if (value == null || value.length == 0) {
      return List.of();
    }
    try {
      return Json.parse(new String(value, UTF_8))
          .required("claims")
          .valueStream()
          .map(StoredClaim::read)
          .toList();
    } catch (IllegalArgumentException e) {
      throw new StoreException("key " + KEY + " of bucket " + BUCKET + " does not hold claims");
    }
  }
}
