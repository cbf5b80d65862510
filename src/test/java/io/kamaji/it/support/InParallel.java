package io.kamaji.it.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Sends many requests as eight clients would. */
public final class InParallel {
  private static final int CLIENTS = 8;

  private InParallel() {}

  /** Does the work for each index of a range, and returns when all of it is done. */
  public static void forEach(int from, int count, IntConsumer work) {
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      IntStream.range(from, from + count)
          .mapToObj(index -> CompletableFuture.runAsync(() -> work.accept(index), clients))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      clients.shutdownNow();
    }
  }
}
