package io.kamaji.model.storage;

import io.kamaji.json.EmptyIfAbsent;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The keys that encrypt a tenant's Secrets, and how far a key rotation has come. A step is safe
 * only once every pod runs the step before it.
 *
 * @param writer the name of the key that encrypts new values
 * @param goal the name of the key that should in the end encrypt all values
 * @param rewritten whether every stored value is encrypted with the writer's key
 */
public record KeyRing(
    @EmptyIfAbsent List<Key> keys, String writer, String goal, boolean rewritten) {
  /** The value of {@link #writer} or {@link #goal} that means no encryption. */
  public static final String PLAIN = "";

  public static final KeyRing NONE = new KeyRing(List.of(), PLAIN, PLAIN, true);

  /** A secretbox key, as base64. */
  public record Key(String name, String secret) {
    public static Key generate(SecureRandom random) {
      byte[] secret = new byte[32];
      random.nextBytes(secret);
      return new Key(
          "key-" + HexFormat.of().toHexDigits(random.nextInt()),
          Base64.getEncoder().encodeToString(secret));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** The next step of a rotation. */
  public enum Step {
    SPREAD_KEY,
    REWRITE,
    RETIRE_KEYS,
    REST
  }

  /** A ring that encrypts at once. It is safe only for a tenant with no data and no pods. */
  public static KeyRing startingWith(Key key) {
    return new KeyRing(List.of(key), key.name(), key.name(), true);
  }

  KeyRing aimingAt(Key key) {
    return new KeyRing(
        Stream.concat(keys.stream(), Stream.of(key)).toList(), writer, key.name(), rewritten);
  }

  KeyRing aimingAtPlain() {
    return new KeyRing(keys, writer, PLAIN, rewritten);
  }

  /** Adds the other ring's keys for reading, and schedules a rewrite of every stored value. */
  public KeyRing alsoReading(KeyRing other) {
    return keys.isEmpty() && other.keys.isEmpty()
        ? this
        : new KeyRing(
            Stream.concat(keys.stream(), other.keys.stream()).distinct().toList(),
            writer,
            goal,
            false);
  }

  public Step step() {
    if (!writer.equals(goal)) {
      return Step.SPREAD_KEY;
    }
    if (!rewritten) {
      return Step.REWRITE;
    }
    return keys.equals(writersKey()) ? Step.REST : Step.RETIRE_KEYS;
  }

  /** The ring once {@link #step} is done. */
  public KeyRing next() {
    return step() == Step.SPREAD_KEY
        ? new KeyRing(keys, goal, goal, false)
        : new KeyRing(writersKey(), writer, goal, true);
  }

  /** Whether it has a key of each of these names. */
  public boolean opens(Set<String> names) {
    return keys.stream().map(Key::name).toList().containsAll(names);
  }

  List<Key> writersKey() {
    return keys.stream().filter(key -> key.name().equals(writer)).toList();
  }

  boolean isWhole() {
    return Stream.of(writer, goal)
        .allMatch(
            name -> PLAIN.equals(name) || keys.stream().anyMatch(key -> key.name().equals(name)));
  }
}
