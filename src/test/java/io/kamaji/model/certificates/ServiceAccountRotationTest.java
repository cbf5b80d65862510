package io.kamaji.model.certificates;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServiceAccountRotationTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  private final KeyPair old = newKey();
  private final KeyPair usersOwn = newKey();
  private final KeyPair next = newKey();
  private final ServiceAccountRotation before =
      new ServiceAccountRotation(
          SecretData.EMPTY
              .with("sa.key", Pem.of(old.getPrivate()))
              .with("sa.pub", Pem.of(old.getPublic()) + Pem.of(usersOwn.getPublic()).strip()));

  /** A crash, a backup and a rollout can each leave pods of two neighbouring states. */
  @Test
  void podsOfNeighbouringStatesAcceptEachOthersTokens() {
    List<ServiceAccountRotation> states = states();

    assertThat(states).hasSize(5);
    for (int index = 1; index < states.size(); index++) {
      assertThat(verifying(states.get(index))).contains(states.get(index - 1).signingKey());
      assertThat(verifying(states.get(index - 1))).contains(states.get(index).signingKey());
    }
    assertThat(states.stream().map(ServiceAccountRotation::forPods).distinct()).hasSize(4);
  }

  @Test
  void theEndDropsTheOldKeyAndNoOther() {
    ServiceAccountRotation end = states().get(4);

    assertThat(verifying(end)).containsExactly(id(usersOwn), id(next));
    assertThat(end.retiredKeys()).containsExactly(id(old));
    assertThat(end.data().encoded())
        .containsOnlyKeys("sa.key", "sa.pub", "rotated-to", "retired-keys");
  }

  @Test
  void aLeakInAnyPhaseLeavesOnlyAFreshKey() {
    KeyPair fresh = newKey();

    for (ServiceAccountRotation state : states()) {
      ServiceAccountRotation after = new ServiceAccountRotation(state.replacedAtOnce(fresh));

      assertThat(verifying(after)).containsExactly(id(fresh));
      assertThat(after.retiredKeys()).contains(id(old)).containsAll(verifying(state));
      assertThat(after.hasNewKey()).isTrue();
    }
  }

  @Test
  void anInterruptionForgetsTheTimeAndRollsNothing() {
    ServiceAccountRotation replacing = states().get(3);
    ServiceAccountRotation interrupted = new ServiceAccountRotation(replacing.interrupted());

    assertThat(replacing.signingSince()).contains(NOW);
    assertThat(new ServiceAccountRotation(interrupted.advance(NOW.plusSeconds(9))).signingSince())
        .contains(NOW.plusSeconds(9));
    assertThat(interrupted.forPods()).isEqualTo(replacing.forPods());
  }

  @Test
  void aNewKeyThatNoPodVerifiesIsNoticedBeforeItSigns() {
    SecretData putBack = before.start(next).with("sa.pub", before.data().text("sa.pub"));

    assertThat(new ServiceAccountRotation(putBack).hasNewKey()).isFalse();
  }

  private List<ServiceAccountRotation> states() {
    List<ServiceAccountRotation> states = new ArrayList<>(List.of(before));
    ServiceAccountRotation state = new ServiceAccountRotation(before.start(next));
    while (state.phase().isPresent()) {
      states.add(state);
      state = new ServiceAccountRotation(state.advance(NOW));
    }
    states.add(state);
    return states;
  }

  private static List<String> verifying(ServiceAccountRotation state) {
    return Pem.publicKeys(state.data().text("sa.pub")).stream().map(Keys::tokenKeyId).toList();
  }

  private static String id(KeyPair key) {
    return Keys.tokenKeyId(key.getPublic());
  }

  private static KeyPair newKey() {
    return KeyAlgorithm.ECDSA_P256.generate(new SecureRandom());
  }
}
