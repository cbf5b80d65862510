package io.kamaji.pki;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.bouncycastle.math.Primes;

/**
 * Finds large primes with fewer tests than the JDK, by skipping the multiples of more small ones.
 * Only the library's Miller-Rabin test accepts a number as prime.
 */
final class PrimeSearch {
  /** FIPS 186-5, table B.1, for primes of 1024 bits. */
  private static final int ROUNDS = 5;

  private static final int WINDOW = 4096;
  private static final int[] SMALL_PRIMES = primesBelow(1 << 17);

  private PrimeSearch() {}

  /** The first prime from this number on, which has between 18 and 1024 bits. */
  static BigInteger from(BigInteger start, SecureRandom random) {
    for (BigInteger base = start; ; base = base.add(BigInteger.valueOf(WINDOW))) {
      BitSet skipped = multiplesFrom(base);
      for (int at = skipped.nextClearBit(0); at < WINDOW; at = skipped.nextClearBit(at + 1)) {
        BigInteger candidate = base.add(BigInteger.valueOf(at));
        if (FermatFilter.passes(candidate) && Primes.isMRProbablePrime(candidate, random, ROUNDS)) {
          return candidate;
        }
      }
    }
  }

  private static BitSet multiplesFrom(BigInteger base) {
    // Dividing a BigInteger this often would cost more than the tests that it spares.
    int[] words = new int[base.bitLength() / Integer.SIZE + 1];
    Arrays.setAll(
        words, index -> base.shiftRight((words.length - 1 - index) * Integer.SIZE).intValue());
    BitSet multiples = new BitSet(WINDOW);
    for (int prime : SMALL_PRIMES) {
      long rest = 0;
      for (int word : words) {
        rest = (rest << Integer.SIZE | Integer.toUnsignedLong(word)) % prime;
      }
      for (int at = Math.floorMod(-rest, prime); at < WINDOW; at += prime) {
        multiples.set(at);
      }
    }
    return multiples;
  }

  private static int[] primesBelow(int limit) {
    return IntStream.range(2, limit)
        .filter(n -> IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(d -> n % d == 0))
        .toArray();
  }
}
