package io.kamaji.pki;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Turns away composites by Fermat's test to base two. A native executable runs {@link
 * BigInteger#modPow} on 32-bit words, and takes twice as long. This is Montgomery's squaring on
 * limbs that leave room for their carries.
 */
final class FermatFilter {
  static final int MOST_BITS = 1040;

  /** A column sums at most 62 halves of products, which just fits an unsigned long. */
  private static final int LIMBS = 18;

  private static final int LIMB_BITS = 58;
  private static final long LIMB = (1L << LIMB_BITS) - 1;
  private static final int SPARE_BITS = Long.SIZE - LIMB_BITS;
  private static final BigInteger RADIX = BigInteger.ONE.shiftLeft(LIMBS * LIMB_BITS);

  private FermatFilter() {}

  /** Whether 2^n = 2 modulo this odd n of at most {@link #MOST_BITS}. Every prime passes. */
  static boolean passes(BigInteger n) {
    long[] modulus = limbsOf(n);
    long inverse = -n.modInverse(BigInteger.ONE.shiftLeft(LIMB_BITS)).longValue();
    long[] power = limbsOf(RADIX.mod(n));
    long[] columns = new long[2 * LIMBS];
    for (int bit = n.bitLength() - 1; bit >= 0; bit--) {
      Arrays.fill(columns, 0);
      for (int i = 0; i < LIMBS; i++) {
        addProducts(columns, i, power[i], power, i, i + 1);
        addProducts(columns, i, 2 * power[i], power, i + 1, LIMBS);
      }
      for (int i = 0; i < LIMBS; i++) {
        addProducts(columns, i, (columns[i] * inverse) & LIMB, modulus, 0, LIMBS);
        columns[i + 1] += columns[i] >>> LIMB_BITS;
      }
      int doubling = n.testBit(bit) ? 1 : 0;
      long carry = 0;
      for (int i = 0; i < LIMBS; i++) {
        carry += (columns[LIMBS + i] & LIMB) << doubling;
        power[i] = carry & LIMB;
        carry = (carry >>> LIMB_BITS) + ((columns[LIMBS + i] >>> LIMB_BITS) << doubling);
      }
    }
    return valueOf(power).subtract(RADIX.shiftLeft(1)).mod(n).signum() == 0;
  }

  private static void addProducts(
      long[] columns, int offset, long factor, long[] limbs, int from, int to) {
    // Shifted so that a product's two longs part at a limb's edge, and neither factor is negative.
    long left = factor << (SPARE_BITS / 2);
    long high = 0;
    for (int i = from; i < to; i++) {
      long right = limbs[i] << (SPARE_BITS / 2);
      columns[offset + i] += ((left * right) >>> SPARE_BITS) + high;
      high = Math.multiplyHigh(left, right);
    }
    columns[offset + to] += high;
  }

  private static long[] limbsOf(BigInteger value) {
    long[] limbs = new long[LIMBS];
    Arrays.setAll(limbs, i -> value.shiftRight(i * LIMB_BITS).longValue() & LIMB);
    return limbs;
  }

  private static BigInteger valueOf(long[] limbs) {
    BigInteger value = BigInteger.ZERO;
    for (int i = LIMBS - 1; i >= 0; i--) {
      value = value.shiftLeft(LIMB_BITS).add(BigInteger.valueOf(limbs[i]));
    }
    return value;
  }
}
