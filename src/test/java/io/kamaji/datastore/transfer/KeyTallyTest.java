package io.kamaji.datastore.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoredKey;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyTallyTest {
  private static final StoredKey A = key("a", "bc", 0);
  private static final StoredKey B = key("b", "other", 0);
  private static final StoredKey EVENT = key("event", "x", 3600);
  private static final StoredKey BRIEF = key("brief", "x", 15);
  private static final KeyTally ORIGINAL = tally(A, B, EVENT, BRIEF);
  private static final Duration LATER = Duration.ofSeconds(20);

  @Test
  void aCopyMayDifferInOrderAndLackWhatHasExpired() {
    assertThat(tally(key("event", "x", 3580), B, A).isCopyOf(ORIGINAL, LATER)).isTrue();
  }

  static Stream<KeyTally> badCopies() {
    return Stream.of(
        tally(A, EVENT),
        tally(A, B),
        tally(A, key("b", "changed", 0), EVENT),
        tally(key("ab", "c", 0), B, EVENT),
        tally(A, B, key("event", "x", 0)),
        tally(A, B, key("deleted", "x", 0), EVENT),
        tally(A, B, key("deleted", "x", 60), EVENT, BRIEF));
  }

  @ParameterizedTest
  @MethodSource("badCopies")
  void anyOtherDifferenceShows(KeyTally copy) {
    assertThat(copy.isCopyOf(ORIGINAL, LATER)).isFalse();
  }

  private static KeyTally tally(StoredKey... keys) {
    KeyTally tally = new KeyTally();
    tally.add(List.of(keys));
    return tally;
  }

  private static StoredKey key(String name, String value, long secondsLeft) {
    return new StoredKey(name, ByteString.copyFromUtf8(value), secondsLeft);
  }
}
