package io.kamaji.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairPermitsTest {
  private final List<String> told = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private final FairPermits<String> turns = new FairPermits<>(2, () -> now, told::add);

  @Test
  void thoseWhoWaitFollowInOrderAndKeepTheirPlace() {
    assertThat(take("a", "b", "c", "d", "c", "a")).containsExactly("a", "b", "a");
    turns.end("b");
    assertThat(told).containsExactly("c");
    assertThat(take("e", "d", "c")).containsExactly("c");
    turns.end("a");
    turns.end("c");
    assertThat(told).containsExactly("c", "d", "e");
  }

  @Test
  void oneWhoLeavesTheLineIsSkippedAndFreesNoTurn() {
    take("a", "b", "c", "d", "e");
    turns.leaveLine("c");
    turns.leaveLine("a");
    turns.end("d");
    assertThat(told).isEmpty();
    turns.end("a");
    assertThat(told).containsExactly("e");
  }

  @Test
  void aTurnThatLastsTooLongPassesOnHoweverOftenItIsTaken() {
    take("a");
    now = now.plusSeconds(50);
    take("a", "b", "c", "d");
    now = now.plusSeconds(20);
    turns.endOlderThan(Duration.ofMinutes(1));
    assertThat(told).containsExactly("c");
  }

  @Test
  void thoseAlreadyUnderWayMustEndFirst() {
    Stream.of("a", "b", "c").forEach(turns::include);
    assertThat(take("d")).isEmpty();
    turns.end("a");
    assertThat(told).isEmpty();
    turns.end("b");
    assertThat(told).containsExactly("d");
  }

  private List<String> take(String... keys) {
    return Stream.of(keys).filter(turns::take).toList();
  }
}
