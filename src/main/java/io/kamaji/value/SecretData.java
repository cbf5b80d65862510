package io.kamaji.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.pki.Digests;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** The entries of a Secret. They stay in base64, so that binary entries survive byte for byte. */
public record SecretData(Map<String, String> encoded) {
  public static final SecretData EMPTY = new SecretData(Map.of());

  public SecretData {
    encoded = Map.copyOf(encoded);
  }

  public static SecretData of(Secret secret) {
    return new SecretData(requireNonNullElse(secret.getData(), Map.of()));
  }

  /** The value as text; empty when the key is absent. */
  public String text(String key) {
    return new String(Base64.getDecoder().decode(encoded.getOrDefault(key, "")), UTF_8);
  }

  public boolean has(String key) {
    return !encoded.getOrDefault(key, "").isEmpty();
  }

  public SecretData with(String key, String text) {
    Map<String, String> next = new HashMap<>(encoded);
    next.put(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
    return new SecretData(next);
  }

  public SecretData without(String key) {
    Map<String, String> next = new HashMap<>(encoded);
    next.remove(key);
    return new SecretData(next);
  }

  public SecretData withIfAbsent(String key, String text) {
    return has(key) ? this : with(key, text);
  }

  /** Kamaji's checksum: MD5 of the values in key order. */
  public String checksum() {
    return Digests.md5(
        new TreeMap<>(encoded).values().stream().map(Base64.getDecoder()::decode).toList());
  }

  public static String checksumOfText(Map<String, String> values) {
    return Digests.md5(
        new TreeMap<>(values).values().stream().map(value -> value.getBytes(UTF_8)).toList());
  }

  @Override
  public String toString() {
    return "SecretData" + new TreeSet<>(encoded.keySet());
  }
}
