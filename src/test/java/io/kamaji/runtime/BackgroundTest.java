package io.kamaji.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BackgroundTest {
  private final Queue<Runnable> queued = new ArrayDeque<>();
  private final AtomicInteger wakes = new AtomicInteger();
  private final Background<String, String> jobs =
      new Background<>(Duration.ofHours(1), key -> wakes.incrementAndGet());

  private Optional<String> poll(String input) {
    return jobs.poll("key", input, queued::add, () -> "did " + input).map(Background.Attempt::get);
  }

  @Test
  void workRunsOnceForEachInputAndWakesItsKey() {
    assertThat(poll("a")).isEmpty();
    assertThat(poll("a")).isEmpty();
    queued.remove().run();

    assertThat(wakes).hasValue(1);
    assertThat(poll("a")).contains("did a");
    assertThat(queued).isEmpty();
  }

  @Test
  void aNewInputWaitsForTheRunningAttemptAndNeverGetsItsResult() {
    poll("provision");
    assertThat(poll("remove")).isEmpty();
    assertThat(queued).hasSize(1);
    queued.remove().run();

    assertThat(poll("remove")).isEmpty();
    queued.remove().run();
    assertThat(poll("remove")).contains("did remove");
  }

  @Test
  void theTimerOfForgottenWorkDoesNotRepeatItsSuccessor() {
    List<String> woken = new CopyOnWriteArrayList<>();
    Background<String, String> timed = new Background<>(Duration.ofMillis(200), woken::add);
    timed.poll("key", "prepare", Runnable::run, () -> "prepared");
    timed.forget("key");
    timed.poll("key", "copy", queued::add, () -> "copied");
    // Timers fire in order, so this one's follows the forgotten one's.
    timed.poll("later", "any", Runnable::run, () -> "done");
    await().until(() -> Collections.frequency(woken, "later") == 2);
    assertThat(woken).containsExactly("key", "later", "later");
  }

  @Test
  void anErrorIsAFailureLikeAnyOther() {
    jobs.poll(
        "key",
        "a",
        queued::add,
        () -> {
          throw new StackOverflowError();
        });
    queued.remove().run();
    await().until(() -> wakes.get() == 2);

    assertThatThrownBy(() -> poll("a")).hasCauseInstanceOf(StackOverflowError.class);
    queued.remove().run();
    assertThat(poll("a")).contains("did a");
  }

  @Test
  void workThatGetsNoThreadIsTriedAgain() {
    jobs.poll(
        "key",
        "a",
        task -> {
          throw new OutOfMemoryError("unable to create native thread");
        },
        () -> "never");
    await().until(() -> wakes.get() == 1);

    assertThatThrownBy(() -> poll("a")).hasCauseInstanceOf(OutOfMemoryError.class);
    queued.remove().run();
    assertThat(poll("a")).contains("did a");
  }

  @Test
  void aFailureIsReportedWhileItIsTriedAgain() {
    jobs.poll(
        "key",
        "a",
        Runnable::run,
        () -> {
          throw new IllegalStateException("down");
        });
    await().until(() -> wakes.get() == 2);

    assertThatThrownBy(() -> poll("a")).hasMessage("down");
    queued.remove().run();
    assertThat(poll("a")).contains("did a");
  }
}
