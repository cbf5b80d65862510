package io.kamaji.it.support.store;

import java.util.Optional;

/**
 * Counts the writes that the proxies pass on, and injects a fault at a chosen one: after the server
 * has taken the write, and before the client has the answer.
 */
public final class FaultInjector {
  private int writes;
  private int chosenWrite;
  private Runnable fault = () -> {};
  private Optional<String> injectedAt = Optional.empty();

  /** Starts counting afresh. With 0 it only counts. */
  public synchronized void arm(int nth, Runnable action) {
    writes = 0;
    chosenWrite = nth;
    fault = action;
    injectedAt = Optional.empty();
  }

  /** Whether the proxy must drop the answer to this write, which the server has taken. */
  public synchronized boolean losesAnswerTo(String write) {
    if (++writes != chosenWrite) {
      return false;
    }
    injectedAt = Optional.of(write);
    fault.run();
    return true;
  }

  public synchronized boolean hasInjected() {
    return injectedAt.isPresent();
  }

  public synchronized int writes() {
    return writes;
  }

  /** Returns the write at which the fault was injected, if there were that many writes. */
  public synchronized Optional<String> disarm() {
    chosenWrite = 0;
    return injectedAt;
  }
}
