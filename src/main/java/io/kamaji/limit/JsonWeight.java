package io.kamaji.limit;

import java.io.OutputStream;

/**
 * Estimates, without parsing it, the memory that a JSON text takes once parsed. Its length alone is
 * no guide: three bytes of text make an object of about a hundred.
 */
public final class JsonWeight extends OutputStream {
  /** What each value, list and object costs beyond its text. */
  public static final int PER_VALUE = 48;

  private long bytes;
  private boolean inString;
  private boolean escaped;

  public static long of(byte[] text) {
    return new JsonWeight().add(text);
  }

  /** Adds the next piece of the text, and returns the weight so far. */
  public long add(byte[] piece) {
    write(piece, 0, piece.length);
    return bytes;
  }

  public long bytes() {
    return bytes;
  }

  @Override
  public void write(byte[] piece, int from, int length) {
    for (int index = from; index < from + length; index++) {
      write(piece[index]);
    }
  }

  @Override
  public void write(int next) {
    bytes++;
    if (escaped) {
      escaped = false;
    } else if (next == '"') {
      inString = !inString;
    } else if (inString) {
      escaped = next == '\\';
    } else if (next == ',' || next == '{' || next == '[') {
      bytes += PER_VALUE;
    }
  }
}
