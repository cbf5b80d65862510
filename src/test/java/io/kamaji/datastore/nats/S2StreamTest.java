package io.kamaji.datastore.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class S2StreamTest {
  private static final String IDENTIFIER = "ff060000 53327354774f ";
  private static final int MEBIBYTE = 1 << 20;

  /** Snappy's framing is a part of S2. These two were written by Rust's crate snap. */
  @Test
  void readsWhatAnotherEncoderWrote() {
    assertThat(text("ff060000734e61507059 010d0000 e5b08ac7 313233343536373839"))
        .isEqualTo("123456789");
    assertThat(
            text(
                "ff060000734e61507059 001d0000 15b66a75 9802 186b616d616a6920"
                    + " fe0700fe0700fe0700fe0700420700"))
        .isEqualTo("kamaji ".repeat(40));
  }

  /** Assembled from the format: chunk header, checksum, size, then the elements. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a copy with a four-byte offset | a  | 20    | 000c0000 f1ea4dca 14 0061 4b01000000
          a repeat of the last offset    | a  | 20    | 000b0000 f1ea4dca 14 0061 1d01 1100
          a repeat with one more byte    | ab | 100   | 000e0000 dd20e4b7 c801 046162 0102 1500ba
          a repeat with two more bytes   | ab | 500   | 000f0000 ad725098 e807 046162 0102 1900de02
          a repeat with three more bytes | ab | 40000 | 00110000 c4228176 80f104 046162 0102 1d00763800
          padding before a chunk         | a  | 20    | fe020000 0000 000b0000 f1ea4dca 14 0061 1d01 1100
          """)
  void readsEachElementOfS2(String element, String unit, int times, String chunks) {
    assertThat(text(IDENTIFIER + chunks)).isEqualTo(unit.repeat(times));
  }

  @Test
  void writesTheIdentifierAndAPlainChunkForWhatCannotShrink() {
    assertThat(S2Stream.compress("123456789".getBytes(UTF_8)))
        .isEqualTo(bytes(IDENTIFIER + "010d0000 e5b08ac7 313233343536373839"));
  }

  @Property(seed = "1", tries = 200)
  void readsWhatItWrote(@ForAll long seed, @ForAll @IntRange(max = 20_000) int size) {
    byte[] data = partlyRepeated(seed, size);

    assertThat(S2Stream.decompress(S2Stream.compress(data))).isEqualTo(data);
  }

  @ParameterizedTest
  @ValueSource(ints = {MEBIBYTE - 1, MEBIBYTE, MEBIBYTE + 1, 2 * MEBIBYTE + 7})
  void compressesAcrossBlocksAndWithFarCopies(int size) {
    byte[] data = partlyRepeated(size, size);

    byte[] stream = S2Stream.compress(data);

    assertThat(stream.length).isLessThan(size * 9 / 10);
    assertThat(Arrays.mismatch(S2Stream.decompress(stream), data)).isEqualTo(-1);
  }

  /** A few bits do not matter, such as those of an offset that leads to equal bytes. */
  @Property(seed = "2", tries = 500)
  void aFlippedBitNeverGivesOtherData(
      @ForAll long seed, @ForAll @IntRange(max = 1 << 16) int place) {
    byte[] data = partlyRepeated(seed, 600);
    byte[] stream = S2Stream.compress(data);
    // From the first chunk's length on: with its type flipped, a chunk is padding by the format.
    int first = bytes(IDENTIFIER).length + 1;
    stream[first + place / 8 % (stream.length - first)] ^= (byte) (1 << (place % 8));

    byte[] read;
    try {
      read = S2Stream.decompress(stream);
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertThat(read).isEqualTo(data);
  }

  @Test
  void refusesAStreamThatEndsInsideAChunk() {
    byte[] stream = S2Stream.compress(partlyRepeated(3, 600));

    for (int length = bytes(IDENTIFIER).length + 1; length < stream.length; length++) {
      byte[] cut = Arrays.copyOf(stream, length);
      assertThatIllegalArgumentException().isThrownBy(() -> S2Stream.decompress(cut));
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a wrong checksum             | 010d0000 e5b08ac8 313233343536373839
          a reserved type of chunk     | 020d0000 e5b08ac7 313233343536373839
          a copy from before the start | 000c0000 f1ea4dca 14 0061 4b02000000
          more bytes than declared     | 000c0000 f1ea4dca 13 0061 4b01000000
          a declared size of 2 GiB     | 00090000 00000000 ffffffff07
          a negative declared size     | 00090000 00000000 ffffffff0f
          a literal of negative length | 000a0000 00000000 14 fcf0ffffff
          """)
  void refuses(String fault, String chunks) {
    assertThatIllegalArgumentException().isThrownBy(() -> text(IDENTIFIER + chunks));
  }

  @Test
  void expandsToAtMostSixteenMebibytes() {
    byte[] oneTooMany = S2Stream.compress(new byte[16 * MEBIBYTE + 1]);
    int lastChunk = 4 + 4 + 1;

    assertThat(S2Stream.decompress(Arrays.copyOf(oneTooMany, oneTooMany.length - lastChunk)).length)
        .isEqualTo(16 * MEBIBYTE);
    assertThatIllegalArgumentException().isThrownBy(() -> S2Stream.decompress(oneTooMany));
  }

  /** Runs of noise, and runs that repeat some earlier part. */
  private static byte[] partlyRepeated(long seed, int size) {
    Random random = new Random(seed);
    byte[] data = new byte[size];
    random.nextBytes(data);
    for (int at = 1; at < size; at += 1 + random.nextInt(100)) {
      int from = Math.max(0, at - 1 - random.nextInt(random.nextInt(8) == 0 ? 100_000 : 500));
      for (int end = Math.min(size, at + random.nextInt(200)); at < end; at++) {
        data[at] = data[from++];
      }
    }
    return data;
  }

  private static String text(String hex) {
    return new String(S2Stream.decompress(bytes(hex)), UTF_8);
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex.replace(" ", ""));
  }
}
