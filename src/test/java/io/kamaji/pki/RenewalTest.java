package io.kamaji.pki;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;

class RenewalTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Profile PROFILE =
      Profile.server("server", List.of("a.example", "192.0.2.1", "2001:db8::1"));

  private final Credential ca = TestKeys.issuer(NOW).authority("ca");
  private final Credential leaf = TestKeys.issuer(NOW).leaf(PROFILE, ca);

  private boolean isKept(Instant now, Profile wanted, Credential authority) {
    return new Renewal(now, DAY)
        .keep(leaf.certificatePem(), leaf.keyPem(), wanted, authority)
        .isPresent();
  }

  @Test
  void keepsALeafUntilTheDeadline() {
    Instant due = NOW.plus(Duration.ofDays(364));

    assertThat(isKept(due.minusSeconds(1), PROFILE, ca)).isTrue();
    assertThat(isKept(due, PROFILE, ca)).isFalse();
    assertThat(isKept(NOW.minus(DAY), PROFILE, ca)).isFalse();
  }

  @Test
  void extraNamesAreFineButMissingOnesAreNot() {
    assertThat(isKept(NOW, Profile.server("server", List.of("2001:0DB8:0::1")), ca)).isTrue();
    assertThat(isKept(NOW, Profile.server("server", List.of("a.example", "192.0.2.2")), ca))
        .isFalse();
  }

  @Test
  void followsTheCaButNotAnExtensionOfIt() {
    assertThat(isKept(NOW, PROFILE, TestKeys.issuer(NOW).authority("ca"))).isFalse();
    Credential extended = TestKeys.issuer(NOW.plus(DAY)).extend(ca);
    assertThat(extended.expiry()).isEqualTo(ca.expiry().plus(DAY));
    assertThat(isKept(NOW, PROFILE, extended)).isTrue();
  }

  @Test
  void theQuickCheckAsksForTheSameCaNamesAndDates() {
    Renewal renewal = new Renewal(NOW, DAY);
    String certificate = leaf.certificatePem();

    assertThat(renewal.keepsChecked(certificate, PROFILE, ca)).isTrue();
    assertThat(renewal.keepsChecked(certificate, PROFILE, TestKeys.issuer(NOW).authority("ca")))
        .isFalse();
    assertThat(
            renewal.keepsChecked(
                certificate, Profile.server("server", List.of("other.example")), ca))
        .isFalse();
    assertThat(new Renewal(leaf.expiry(), DAY).keepsChecked(certificate, PROFILE, ca)).isFalse();
    assertThat(renewal.keepsChecked("junk", PROFILE, ca)).isFalse();
  }

  @Test
  void givesUpWhatCannotBeRead() {
    assertThat(new Renewal(NOW, DAY).keep("junk", leaf.keyPem(), PROFILE, ca)).isEmpty();
    assertThat(new Renewal(NOW, DAY).keep(leaf.certificatePem(), ca.keyPem(), PROFILE, ca))
        .isEmpty();
  }

  @Test
  void aSubjectStaysText() {
    assertThat(TestKeys.issuer(NOW).leaf(Profile.client("#04,O=system:masters"), ca).commonName())
        .isEqualTo("#04,O=system:masters");
  }

  private Renewal early(Instant now, double position, Instant since) {
    return new Renewal(now, DAY, Optional.of(new Renewal.Early(position, since)));
  }

  @Property(seed = "1", tries = 200)
  void anEarlyRenewalFallsWellBeforeTheDeadline(@ForAll @DoubleRange(max = 1) double position) {
    Instant due = early(NOW, position, Instant.EPOCH).dueAt(leaf);

    assertThat(Duration.between(NOW, due).toDays()).isBetween(217L, 292L);
    assertThat(
            early(due.minusSeconds(1), position, Instant.EPOCH)
                .keep(leaf.certificatePem(), leaf.keyPem(), PROFILE, ca))
        .isPresent();
    assertThat(
            early(due, position, Instant.EPOCH)
                .keep(leaf.certificatePem(), leaf.keyPem(), PROFILE, ca))
        .isEmpty();
  }

  @Test
  void leavesIssuedSecondsApartFallDueTogether() {
    Renewal renewal = early(NOW, 0.3, Instant.EPOCH);
    assertThat(renewal.dueAt(TestKeys.issuer(NOW.plusSeconds(3)).leaf(PROFILE, ca)))
        .isEqualTo(renewal.dueAt(leaf));
  }

  @Test
  void aLateStartPostponesRenewalButNeverPastTheDeadline() {
    Instant late = NOW.plus(Duration.ofDays(354));
    Instant deadline = NOW.plus(Duration.ofDays(364));
    assertThat(early(late, 0, late).dueAt(leaf)).isEqualTo(late.plus(Duration.ofDays(6)));
    assertThat(early(late, 1, deadline.plus(DAY)).dueAt(leaf)).isEqualTo(deadline);
  }
}
