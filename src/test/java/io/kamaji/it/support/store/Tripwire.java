package io.kamaji.it.support.store;

import java.util.Optional;

/** Counts the writes that proxies see, and strikes between the answer to one and its delivery. */
public final class Tripwire {
  private int writes;
  private int fatal;
  private Runnable strike = () -> {};
  private Optional<String> struck = Optional.empty();

  /** With 0 it only counts. */
  public synchronized void arm(int nth, Runnable action) {
    writes = 0;
    fatal = nth;
    strike = action;
    struck = Optional.empty();
  }

  /** Whether the answer to this write, which the server has taken, is to be lost. */
  public synchronized boolean strikes(String write) {
    if (++writes != fatal) {
      return false;
    }
    struck = Optional.of(write);
    strike.run();
    return true;
  }

  public synchronized boolean hasStruck() {
    return struck.isPresent();
  }

  public synchronized int writes() {
    return writes;
  }

  /** Gives the write that it struck at, if it came to that. */
  public synchronized Optional<String> disarm() {
    fatal = 0;
    return struck;
  }
}
