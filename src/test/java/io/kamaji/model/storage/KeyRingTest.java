package io.kamaji.model.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyRingTest {
  /**
   * Whatever the user asks for and whenever, the pods of one step read what those of the next
   * write, and the reverse.
   */
  @Test
  void noOrderOfChangesLocksAValueOut() {
    Random random = new Random(1);
    KeyRing ring = KeyRing.NONE;
    Set<String> stored = new HashSet<>(Set.of(KeyRing.PLAIN));
    Set<KeyRing> pods = new HashSet<>(Set.of(ring));
    int rests = 0;
    for (int turn = 0; turn < 5000; turn++) {
      switch (random.nextInt(8)) {
        case 0 -> ring = ring.aimingAt(new KeyRing.Key("key-" + turn, ""));
        case 1 -> ring = ring.aimingAtPlain();
        default -> {
          pods = new HashSet<>(Set.of(ring));
          if (ring.step() == KeyRing.Step.REWRITE) {
            stored.clear();
          } else if (ring.step() == KeyRing.Step.REST) {
            assertThat(stored).containsExactly(ring.goal());
            rests++;
          }
          ring = ring.next();
        }
      }
      pods.add(ring);
      pods.forEach(pod -> stored.add(pod.writer()));
      for (KeyRing pod : pods) {
        assertThat(
                Stream.concat(Stream.of(KeyRing.PLAIN), pod.keys().stream().map(KeyRing.Key::name)))
            .containsAll(stored);
      }
    }
    assertThat(rests).isGreaterThan(100);
  }
}
