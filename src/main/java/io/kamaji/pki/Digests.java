package io.kamaji.pki;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Hashes as lower-case hex. */
public final class Digests {
  private Digests() {}

  public static String sha256(byte[] data) {
    return hex("SHA-256", List.of(data));
  }

  public static String sha256(String text) {
    return sha256(text.getBytes(UTF_8));
  }

  /** Only for the checksums with which Kamaji detects changes; never for security. */
  public static String md5(List<byte[]> parts) {
    return hex("MD5", parts);
  }

  private static String hex(String algorithm, List<byte[]> parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      parts.forEach(digest::update);
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
