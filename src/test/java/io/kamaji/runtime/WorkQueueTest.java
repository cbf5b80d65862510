package io.kamaji.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.kube.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private final Deque<Runnable> lane = new ArrayDeque<>();
  private final List<String> passes = new ArrayList<>();
  private final WorkQueue<String> queue = new WorkQueue<>(key -> lane::add, this::pass);

  @Test
  void wakesBeforeAPassShareIt() {
    List.of("a", "b", "a").forEach(queue::wake);
    drain();

    assertThat(passes).containsExactly("a", "b");
  }

  @Test
  void aWakeDuringAPassBringsAnotherAfterIt() {
    queue.wake("restless");
    lane.remove().run();

    assertThat(passes).containsExactly("restless");
    drain();
    assertThat(passes).containsExactly("restless", "restless");
  }

  @Test
  void aPassThatWaitsOrLosesARaceComesAgainByItself() {
    AtomicInteger count = new AtomicInteger();
    new WorkQueue<String>(
            key -> Threads.pool("test", 1),
            key ->
                switch (count.incrementAndGet()) {
                  case 1 -> WorkQueue.Next.SOON;
                  case 2 -> WorkQueue.Next.RETRY;
                  default -> WorkQueue.Next.NEVER;
                })
        .wake("a");

    Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> count.get() == 3);
  }

  private WorkQueue.Next pass(String key) {
    if (key.equals("restless") && passes.isEmpty()) {
      queue.wake(key);
    }
    passes.add(key);
    return WorkQueue.Next.NEVER;
  }

  private void drain() {
    while (!lane.isEmpty()) {
      lane.remove().run();
    }
  }
}
