package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The lines that precede an archive's encrypted stream, which authenticates them.
 *
 * @param keyId absent in version 1
 */
record ArchiveHeader(Optional<String> keyId) {
  private static final String MAGIC = "kamaji-backup ";
  private static final String VERSION_1 = MAGIC + "1\n";
  private static final String VERSION_2 = MAGIC + "2\n";
  private static final Pattern KEY_LINE = Pattern.compile("key ([0-9a-f]{16})\n");
  private static final int KEY_LINE_BYTES = 21;

  static ArchiveHeader read(InputStream in) throws IOException {
    String first = new String(in.readNBytes(VERSION_1.length()), US_ASCII);
    if (first.equals(VERSION_1)) {
      return new ArchiveHeader(Optional.empty());
    }
    if (!first.equals(VERSION_2)) {
      throw new ArchiveException(
          first.length() == VERSION_1.length() && first.startsWith(MAGIC)
              ? "the archive has a format version that this release does not know"
              : "this is not a backup archive");
    }
    Matcher second = KEY_LINE.matcher(new String(in.readNBytes(KEY_LINE_BYTES), US_ASCII));
    if (!second.matches()) {
      throw new ArchiveException("the archive is cut short or was altered");
    }
    return new ArchiveHeader(Optional.of(second.group(1)));
  }

  byte[] bytes() {
    return keyId.map(id -> VERSION_2 + "key " + id + "\n").orElse(VERSION_1).getBytes(US_ASCII);
  }
}
