package io.kamaji.model.certificates;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import io.kamaji.model.certificates.CaRotation.Phase;
import io.kamaji.model.condition.Verdict;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.SecretData;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CaRotationTest {
  private final RootKeys roots =
      new RootKeys(
          "alpha",
          true,
          TestKeys.issuer(NOW),
          new Renewal(NOW, Duration.ofDays(1)),
          () -> TestKeys.RSA);
  private final SecretData original = roots.clusterAuthority(SecretData.EMPTY, false);
  private final X509Certificate oldCa = signer(original);
  private final Credential next = TestKeys.issuer(NOW).authority(RootKeys.COMMON_NAME);
  private final X509Certificate newCa = next.certificate();

  private SecretData in(Phase phase) {
    SecretData data = RootKeys.withCopies(new CaRotation(original).start(next));
    for (Phase earlier : Phase.values()) {
      if (earlier.compareTo(phase) < 0) {
        data = advanced(data);
      }
    }
    return data;
  }

  private static SecretData advanced(SecretData data) {
    return RootKeys.withCopies(new CaRotation(data).advance());
  }

  private static X509Certificate signer(SecretData data) {
    return Authority.of(data, RootKeys.CA).signer().certificate();
  }

  private static X509Certificate signerTowardWorkers(SecretData data) {
    return Authority.of(data, RootKeys.CA).towardWorkers().certificate();
  }

  private static List<X509Certificate> trusted(SecretData data) {
    return Pem.certificates(data.text("ca.crt"));
  }

  private static TenantControlPlane commanded(String word) {
    return Manifests.resource(
        "metadata: {annotations: {" + Annotations.ROTATE_CA + ": '" + word + "'}}");
  }

  @Test
  void aCaAtRestHasNoPhaseToAdvance() {
    CaRotation rotation = new CaRotation(original);

    assertThat(rotation.phase()).isEmpty();
    assertThat(rotation.rotatedTo()).isEmpty();
    assertThatThrownBy(rotation::advance).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void trustingAddsTheNewCaWhileTheOldOneSigns() {
    SecretData data = in(Phase.Trusting);

    assertThat(trusted(data)).containsExactly(oldCa, newCa);
    assertThat(signer(data)).isEqualTo(oldCa);
    assertThat(signerTowardWorkers(data)).isEqualTo(oldCa);
    assertThat(new CaRotation(data).rotatedTo()).isEmpty();
  }

  @Test
  void issuingSignsWithTheNewCaExceptTowardWorkers() {
    SecretData data = in(Phase.Issuing);

    assertThat(trusted(data)).containsExactly(newCa, oldCa);
    assertThat(signer(data)).isEqualTo(newCa);
    assertThat(signerTowardWorkers(data)).isEqualTo(oldCa);
    assertThat(new CaRotation(data).rotatedTo()).contains(Keys.fingerprint(newCa.getPublicKey()));
  }

  @Test
  void servingDropsTheOldKeyButStillTrustsItsCertificate() {
    SecretData data = in(Phase.Serving);

    assertThat(trusted(data)).containsExactly(newCa, oldCa);
    assertThat(signerTowardWorkers(data)).isEqualTo(newCa);
    assertThat(data.encoded().values()).doesNotContain(original.encoded().get("ca.key"));
  }

  @Test
  void theEndLeavesOnlyTheNewCa() {
    SecretData data = advanced(in(Phase.Serving));

    assertThat(trusted(data)).containsExactly(newCa);
    assertThat(signer(data)).isEqualTo(newCa);
    assertThat(new CaRotation(data).phase()).isEmpty();
    assertThat(new CaRotation(data).rotatedTo()).contains(Keys.fingerprint(newCa.getPublicKey()));
  }

  @ParameterizedTest
  @EnumSource
  void eachPhaseIsStoredWholeAndSurvivesAPass(Phase phase) {
    SecretData data = in(phase);

    assertThat(new CaRotation(data).phase()).contains(phase);
    assertThat(new CaRotation(data).newAuthority().certificate()).isEqualTo(newCa);
    assertThat(Pem.certificates(data.text(RootKeys.SIGNER))).containsExactly(signer(data));
    assertThat(roots.clusterAuthority(data, false)).isEqualTo(data);
  }

  @ParameterizedTest
  @EnumSource
  void replacingTheCaAtOnceAbandonsAnyPhase(Phase phase) {
    SecretData data = roots.clusterAuthority(in(phase), /* rotate= */ true);

    assertThat(trusted(data))
        .containsExactly(signerTowardWorkers(data))
        .doesNotContain(oldCa, newCa);
    assertThat(data.encoded())
        .containsOnlyKeys("ca.crt", "ca.key", "tls.crt", "tls.key", RootKeys.SIGNER);
  }

  @Test
  void aCaThatCameAsATlsSecretIsRenewedElsewhere() {
    SecretData supplied =
        roots.clusterAuthority(original.without("ca.crt").without("ca.key"), false);

    assertThat(new CaRotation(supplied).isRenewedElsewhere()).isTrue();
    assertThat(new CaRotation(original).isRenewedElsewhere()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"start, START", "' finish ', FINISH", "force-finish, FORCE_FINISH"})
  void eachCommandIsRead(String word, RotationCommand command) {
    assertThat(RotationCommand.on(commanded(word), Annotations.ROTATE_CA)).contains(command);
    assertThat(RotationCommand.misspelt(commanded(word), Annotations.ROTATE_CA)).isEmpty();
  }

  @Test
  void anyOtherValueIsReportedAndNoAnnotationIsNot() {
    assertThat(RotationCommand.on(commanded("Start"), Annotations.ROTATE_CA)).isEmpty();
    assertThat(
            RotationCommand.misspelt(commanded("Start"), Annotations.ROTATE_CA)
                .map(Verdict::reason))
        .contains("InvalidAnnotation");
    assertThat(RotationCommand.misspelt(Manifests.resource(), Annotations.ROTATE_CA)).isEmpty();
  }
}
