package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import com.google.crypto.tink.subtle.Hkdf;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;

/** Encrypts and authenticates a stream, with Tink's AES-GCM-HKDF streaming construction. */
public final class ArchiveKey {
  private static final int SHORTEST = 32;
  private static final int AES_KEY_BYTES = 32;
  private static final int SEGMENT_BYTES = 1 << 20;
  private static final int ID_BYTES = 8;
  private static final String ID_PURPOSE = "kamaji-backup key id";

  private final byte[] material;

  private ArchiveKey(byte[] material) {
    this.material = material;
  }

  /** Accepts only printable text, so that a final line break can be ignored safely. */
  public static Optional<ArchiveKey> of(String text) {
    String key = text.strip();
    return key.length() >= SHORTEST
            && key.chars().allMatch(letter -> letter >= ' ' && letter <= '~')
        ? Optional.of(new ArchiveKey(key.getBytes(UTF_8)))
        : Optional.empty();
  }

  /** The key itself, only for the copy that the operator keeps. */
  public String text() {
    return new String(material, UTF_8);
  }

  /** Tells keys apart and reveals nothing of them, so it may be shown. */
  public String id() {
    try {
      return HexFormat.of()
          .formatHex(
              Hkdf.computeHkdf(
                  "HmacSha256", material, new byte[0], ID_PURPOSE.getBytes(UTF_8), ID_BYTES));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  OutputStream encrypting(OutputStream out, byte[] header) throws IOException {
    try {
      return cipher().newEncryptingStream(out, header);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  InputStream decrypting(InputStream in, byte[] header) throws IOException {
    try {
      return cipher().newDecryptingStream(in, header);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private AesGcmHkdfStreaming cipher() throws GeneralSecurityException {
    return new AesGcmHkdfStreaming(material, "HmacSha256", AES_KEY_BYTES, SEGMENT_BYTES, 0);
  }
}
