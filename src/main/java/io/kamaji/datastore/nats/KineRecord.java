package io.kamaji.datastore.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoredKey;
import io.kamaji.json.Json;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How kine names and wraps a key on NATS. */
final class KineRecord {
  private static final String BASE_58 =
      "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  private static final BigInteger BASE = BigInteger.valueOf(BASE_58.length());

  private KineRecord() {}

  /** Each part of the path in base 58, joined by dots. */
  static String subjectOf(String name) {
    boolean rooted = name.startsWith("/");
    return Stream.of(name.substring(rooted ? 1 : 0).split("/", -1))
        .map(part -> base58(part.isEmpty() ? "/" : part))
        .collect(Collectors.joining(".", rooted ? "" : "meta.", ""));
  }

  /** Encodes a key as newly created, for which kine takes both revisions from the message. */
  static byte[] encode(StoredKey key) {
    ObjectNode record =
        Json.object().put("PrevRevision", 0).put("Create", true).put("Delete", false);
    record
        .putObject("KV")
        .put("Key", key.name())
        .put("Value", key.value().toByteArray())
        .put("Lease", key.secondsLeft());
    return S2Stream.compress(record.toString().getBytes(UTF_8));
  }

  /** What kine writes to delete the key that this message holds, if the key's time is up. */
  static Optional<byte[]> tombstoneIfExpired(byte[] message, long revision, Duration age) {
    JsonNode record = Json.parse(new String(S2Stream.decompress(message), UTF_8));
    long lease = record.at("/KV/Lease").asLong();
    if (record.path("Delete").asBoolean() || lease <= 0 || age.toSeconds() < lease) {
      return Optional.empty();
    }
    ObjectNode tombstone =
        Json.object().put("PrevRevision", revision).put("Create", false).put("Delete", true);
    tombstone.set("KV", record.path("KV"));
    return Optional.of(S2Stream.compress(tombstone.toString().getBytes(UTF_8)));
  }

  /** Empty for a deletion and for kine's own keys. Throws {@link IllegalArgumentException}. */
  static Optional<StoredKey> decode(byte[] message, Duration age) {
    JsonNode record = Json.parse(new String(S2Stream.decompress(message), UTF_8));
    JsonNode entry = record.path("KV");
    String name = entry.path("Key").asText("");
    if (name.isEmpty()) {
      throw new IllegalArgumentException("no key");
    }
    if (record.path("Delete").asBoolean()
        || name.startsWith("compact_rev_key")
        || name.equals(StoredKey.PREFIX + "health")) {
      return Optional.empty();
    }
    long lease = entry.path("Lease").asLong();
    return Optional.of(
        new StoredKey(
            name,
            ByteString.copyFrom(Base64.getDecoder().decode(entry.path("Value").asText(""))),
            lease == 0 ? 0 : Math.max(1, lease - Math.max(0, age.toSeconds()))));
  }

  private static String base58(String part) {
    StringBuilder digits = new StringBuilder();
    BigInteger rest = new BigInteger(1, part.getBytes(UTF_8));
    while (rest.signum() > 0) {
      BigInteger[] split = rest.divideAndRemainder(BASE);
      digits.append(BASE_58.charAt(split[1].intValue()));
      rest = split[0];
    }
    part.chars().takeWhile(letter -> letter == 0).forEach(zero -> digits.append(BASE_58.charAt(0)));
    return digits.reverse().toString();
  }
}
