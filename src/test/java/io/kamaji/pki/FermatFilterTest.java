package io.kamaji.pki;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FermatFilterTest {
  @ParameterizedTest
  @ValueSource(ints = {8, 57, 58, 59, 116, 1024, FermatFilter.MOST_BITS})
  void passesPrimesAndAgreesWithTheJdkOnOtherNumbers(int bits) {
    Random random = new Random(bits);
    for (int round = 0; round < 5; round++) {
      assertThat(FermatFilter.passes(BigInteger.probablePrime(bits, random))).isTrue();
    }
    for (int round = 0; round < 50; round++) {
      assertAgreement(new BigInteger(bits, random).setBit(bits - 1).setBit(0));
    }
  }

  /**
   * Full limbs make the largest sums. 2^p - 1 passes for every prime p, even if it is composite.
   */
  @Test
  void agreesWithTheJdkWhereEveryBitIsSet() {
    IntStream.rangeClosed(FermatFilter.MOST_BITS - 40, FermatFilter.MOST_BITS)
        .forEach(bits -> assertAgreement(ONE.shiftLeft(bits).subtract(ONE)));
    assertThat(FermatFilter.passes(ONE.shiftLeft(1039).subtract(ONE))).isTrue();
  }

  @Test
  void passesAPrimeJustBelowTheLimit() {
    BigInteger start = ONE.shiftLeft(FermatFilter.MOST_BITS).subtract(ONE.shiftLeft(20));

    assertThat(FermatFilter.passes(start.nextProbablePrime())).isTrue();
  }

  private static void assertAgreement(BigInteger n) {
    assertThat(FermatFilter.passes(n)).as("%s", n).isEqualTo(TWO.modPow(n, n).equals(TWO));
  }
}
