package io.kamaji.it.support;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting, with a limit that only a real failure reaches. */
public final class Eventually {
  private Eventually() {}

  public static ConditionFactory patiently() {
    return Awaitility.await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }

  public static void eventually(ThrowingRunnable assertion) {
    patiently().untilAsserted(assertion);
  }
}
