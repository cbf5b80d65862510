package io.kamaji.datastore.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** S2, the extension of Snappy in which kine compresses values. Java has no library for it. */
final class S2Stream {
  private static final int COMPRESSED = 0;
  private static final int PLAIN = 1;
  private static final int FIRST_SKIPPABLE = 0x80;
  private static final int IDENTIFIER = 0xff;
  private static final int BLOCK_BYTES = 1 << 20;

  /** Far above what an API server stores; it bounds what a damaged message can ask for. */
  private static final int MOST_BYTES = 16 << 20;

  // The two low bits of an element's tag.
  private static final int LITERAL = 0;
  private static final int SHORT_COPY = 1;
  private static final int NEAR_COPY = 2;
  private static final int FAR_COPY = 3;

  private static final int LONGEST_COPY = 64;
  private static final int SHORTEST_MATCH = 8;
  private static final int HASH_BITS = 14;

  private S2Stream() {}

  static byte[] compress(byte[] data) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    write(out, IDENTIFIER | 6 << 8, 4);
    out.writeBytes("S2sTwO".getBytes(UTF_8));
    for (int from = 0; from < data.length; from += BLOCK_BYTES) {
      byte[] block = Arrays.copyOfRange(data, from, Math.min(from + BLOCK_BYTES, data.length));
      byte[] packed = pack(block);
      boolean smaller = packed.length < block.length;
      byte[] body = smaller ? packed : block;
      out.write(smaller ? COMPRESSED : PLAIN);
      write(out, body.length + 4, 3);
      write(out, checksum(block), 4);
      out.writeBytes(body);
    }
    return out.toByteArray();
  }

  /** Throws {@link IllegalArgumentException} for a damaged chunk, or for more than 16 MiB. */
  static byte[] decompress(byte[] stream) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteBuffer in = ByteBuffer.wrap(stream);
    try {
      while (in.hasRemaining()) {
        int type = read(in, 1);
        int length = read(in, 3);
        ByteBuffer chunk = in.slice(in.position(), length);
        in.position(in.position() + length);
        if (type < FIRST_SKIPPABLE) {
          require(type <= PLAIN);
          int checksum = read(chunk, 4);
          byte[] block = type == COMPRESSED ? unpack(chunk) : rest(chunk);
          require(checksum(block) == checksum && out.size() + block.length <= MOST_BYTES);
          out.writeBytes(block);
        }
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("not an S2 stream", e);
    }
    return out.toByteArray();
  }

  private static byte[] unpack(ByteBuffer in) {
    int size = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      next = read(in, 1);
      size |= (next & 0x7f) << shift;
    }
    require(size >= 0 && size <= MOST_BYTES);
    byte[] out = new byte[size];
    int at = 0;
    int offset = 0;
    while (in.hasRemaining()) {
      int tag = read(in, 1);
      int length = (tag >> 2) + 1;
      switch (tag & 3) {
        case LITERAL -> {
          length = length <= 60 ? length : read(in, length - 60) + 1;
          in.get(out, at, length);
          at += length;
          continue;
        }
        case SHORT_COPY -> {
          int code = (tag >> 2) & 7;
          int given = (tag >> 5) << 8 | read(in, 1);
          // S2's addition: offset 0 repeats the last one, and has room for longer runs.
          length = 4 + (given != 0 || code < 5 ? code : longRepeat(in, code));
          offset = given == 0 ? offset : given;
        }
        case NEAR_COPY -> offset = read(in, 2);
        default -> offset = read(in, 4);
      }
      for (int end = at + length; at < end; at++) {
        out[at] = out[at - offset];
      }
    }
    return out;
  }

  private static int longRepeat(ByteBuffer in, int code) {
    return read(in, code - 4) + (code == 5 ? 4 : code == 6 ? 1 << 8 : 1 << 16);
  }

  /** Compresses one block, since a value may fit the server's max_payload only when compressed. */
  private static byte[] pack(byte[] block) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int size = block.length; size > 0; size >>= 7) {
      out.write(size < 0x80 ? size : size | 0x80);
    }
    ByteBuffer words = ByteBuffer.wrap(block);
    int[] lastSeen = new int[1 << HASH_BITS];
    int written = 0;
    int at = 1;
    while (at + SHORTEST_MATCH <= block.length) {
      int hash = (int) ((words.getLong(at) * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - HASH_BITS));
      int earlier = lastSeen[hash];
      lastSeen[hash] = at;
      int length = 0;
      while (length < LONGEST_COPY
          && at + length < block.length
          && block[earlier + length] == block[at + length]) {
        length++;
      }
      if (length < SHORTEST_MATCH) {
        at++;
        continue;
      }
      literal(out, block, written, at);
      boolean near = at - earlier < 1 << 16;
      out.write((length - 1) << 2 | (near ? NEAR_COPY : FAR_COPY));
      write(out, at - earlier, near ? 2 : 4);
      at += length;
      written = at;
    }
    literal(out, block, written, block.length);
    return out.toByteArray();
  }

  private static void literal(ByteArrayOutputStream out, byte[] block, int from, int to) {
    if (to - from > 60) {
      out.write(62 << 2);
      write(out, to - from - 1, 3);
    } else if (to > from) {
      out.write((to - from - 1) << 2);
    }
    out.write(block, from, to - from);
  }

  private static int checksum(byte[] block) {
    CRC32C crc = new CRC32C();
    crc.update(block);
    return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
  }

  private static byte[] rest(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return bytes;
  }

  private static int read(ByteBuffer in, int bytes) {
    int number = 0;
    for (int i = 0; i < bytes; i++) {
      number |= Byte.toUnsignedInt(in.get()) << (8 * i);
    }
    return number;
  }

  private static void write(ByteArrayOutputStream out, int number, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out.write(number >>> (8 * i));
    }
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("not an S2 stream");
    }
  }
}
