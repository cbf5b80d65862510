package io.kamaji.it.support;

import java.util.Random;

/** The same choices in every run, unless {@code KAMAJI_SEED} asks for others. */
public final class RandomSeed {
  private RandomSeed() {}

  public static Random random(int stream) {
    long seed = Long.parseLong(System.getenv().getOrDefault("KAMAJI_SEED", "1"));
    // Close seeds give close first numbers.
    return new Random(new Random(seed * 1000 + stream).nextLong());
  }
}
