package io.kamaji.model.generator;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedSecretTest {
  private static final SecretData DATA = SecretData.EMPTY.with("value", "text");
  private static final String UID = Manifests.resource().getMetadata().getUid();

  private final GeneratedSecret ops = secret("alpha", "ops");
  private final Secret made = ops.holding(DATA, Optional.empty(), NOW);

  private static GeneratedSecret secret(String tenant, String generator) {
    return new GeneratedSecret(
        generator, Manifests.tenant("{metadata: {name: " + tenant + "}}").resource());
  }

  private static Secret stored(String metadata) {
    return Manifests.object(
        "{apiVersion: v1, kind: Secret, metadata: " + metadata + "}", Secret.class);
  }

  @Test
  void isNamedLabelledAndOwnedAsKamajisAre() {
    assertThat(made.getMetadata().getNamespace()).isEqualTo("team");
    assertThat(made.getMetadata().getName()).isEqualTo("alpha-ops");
    assertThat(made.getMetadata().getLabels())
        .isEqualTo(
            Map.of(
                "kamaji.clastix.io/project", "kamaji",
                "kamaji.clastix.io/managed-by", "ops",
                "kamaji.clastix.io/managed-for", "alpha",
                "kamaji.clastix.io/certificate_lifecycle_controller", "kubeconfig"));
    assertThat(made.getMetadata().getOwnerReferences())
        .singleElement()
        .returns(UID, OwnerReference::getUid)
        .returns(true, OwnerReference::getController);
    assertThat(ops.holding(DATA, Optional.of(made), NOW)).isEqualTo(made);
  }

  @Test
  void keepsWhatOthersAddedAnswersRotationAndLeavesAnEarlierTenant() {
    Secret stored =
        stored(
            """
            {labels: {mine: a}, annotations: {certs.kamaji.clastix.io/rotate: ""}, ownerReferences: [
              {kind: TenantControlPlane, uid: earlier, controller: true}, {kind: Cluster, uid: other}]}
            """);

    Secret next = ops.holding(DATA, Optional.of(stored), NOW);

    assertThat(next.getMetadata().getLabels()).containsEntry("mine", "a");
    assertThat(next.getMetadata().getAnnotations())
        .containsEntry("certs.kamaji.clastix.io/rotate", "2030-01-02T03:04:05Z");
    assertThat(next.getMetadata().getOwnerReferences())
        .extracting(OwnerReference::getUid)
        .containsExactly("other", UID);
  }

  @ParameterizedTest
  @EnumSource
  void neverTakesOneOfTheTenantsOwnNames(TenantSecret own) {
    assertThatThrownBy(secret("alpha", own.component())::requireUnreservedName)
        .isInstanceOf(Blocked.class)
        .hasMessageContaining(own.nameFor("alpha"));
  }

  @ParameterizedTest
  @CsvSource({
    "alpha, konnectivity-certificate, alpha",
    "alpha, konnectivity-kubeconfig, alpha",
    "alpha, beta-ca, alpha-beta",
    "alpha-admin, kubeconfig, alpha"
  })
  void norOneThatAnyTenantCouldNeed(String tenant, String generator, String claimant) {
    assertThatThrownBy(secret(tenant, generator)::requireUnreservedName)
        .hasMessageContaining("a tenant called " + claimant + ".");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kubeconfig", "admin", "africa", "ca-reader", "superadmin-kubeconfig"})
  void similarNamesAreFree(String generator) {
    assertThatCode(secret("alpha", generator)::requireUnreservedName).doesNotThrowAnyException();
  }

  @Test
  void refusesASecretOfAUserOrOfAnotherGenerator() {
    Secret ofAnother = secret("alpha-b", "c").holding(DATA, Optional.empty(), NOW);

    assertThatCode(() -> ops.requireOurs(made)).doesNotThrowAnyException();
    assertThatThrownBy(() -> ops.requireOurs(stored("{name: alpha-ops}")))
        .hasMessageContaining("kamaji.clastix.io/managed-by=ops");
    assertThatThrownBy(() -> secret("alpha", "b-c").requireOurs(ofAnother))
        .hasMessageContaining("alpha-b-c");
  }

  @Test
  void onlyWhatWeMadeOrAdoptedHasAnOrigin() {
    String ours = "kamaji.clastix.io/project: kamaji, ";
    String by = "kamaji.clastix.io/managed-by: ";

    assertThat(GeneratedSecret.originOf(made)).contains(new GeneratedSecret.Origin("ops", "alpha"));
    assertThat(GeneratedSecret.originOf(stored("{name: alpha-ops, labels: {" + by + "ops}}")))
        .isEmpty();
    assertThat(GeneratedSecret.originOf(stored("{name: copy, labels: {" + ours + by + "ops}}")))
        .isEmpty();
    assertThat(GeneratedSecret.originOf(stored("{name: alpha-ca, labels: {" + ours + by + "ca}}")))
        .isEmpty();
  }
}
