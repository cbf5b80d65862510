package io.kamaji.model.generator;

import static io.kamaji.model.Manifests.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import io.kamaji.model.generator.GeneratedKubeconfig.Content;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.Subject;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;

class GeneratedKubeconfigTest {
  private static final String SERVER = "https://alpha.team.svc:6443";
  private static final TenantControlPlane TENANT = Manifests.tenant().resource();
  private static final Profile ANN = Profile.client("ann", "readers", "writers");

  private final Credential ca = TestKeys.issuer(NOW).authority("kubernetes");
  private final KubeconfigTemplate template =
      template(admin(SERVER, ca.certificatePem()), authority(ca));
  private final GeneratedKubeconfig wanted = wanted(template, ANN, NOW);
  private final Content issued = wanted.issue(SecretData.EMPTY, TestKeys.issuer(NOW));

  @Test
  void isNamedAfterItsGeneratorAndFollowsTheTemplate() {
    JsonNode document = Manifests.yaml(issued.data().text("value"));

    assertThat(document.at("/clusters/0/name").asText()).isEqualTo("the-cluster");
    assertThat(document.at("/users/0/name").asText()).isEqualTo("ops");
    assertThat(document.path("current-context").asText()).isEqualTo("ops");
    assertThat(document.path("contexts"))
        .isEqualTo(Manifests.yaml("[{name: ops, context: {cluster: the-cluster, user: ops}}]"));
    Kubeconfig parsed = parsed(issued);
    assertThat(parsed.server()).isEqualTo(SERVER);
    assertThat(parsed.authority()).isEqualTo(ca.certificatePem());
    Credential credential = Credential.parse(parsed.certificate(), parsed.key());
    assertThat(Subject.of(credential)).isEqualTo(new Subject("ann", Set.of("readers", "writers")));
    assertThat(credential.expiry()).isEqualTo(NOW.plus(Duration.ofDays(365)));
  }

  @Test
  void isKeptUntilItIsDueWhateverTheOrderOfGroups() {
    Profile reordered = Profile.client("ann", "writers", "readers");

    assertThat(wanted(template, reordered, issued.dueAt().minusSeconds(1)).keep(issued.data()))
        .contains(issued);
    assertThat(wanted(template, ANN, issued.dueAt()).keep(issued.data())).isEmpty();
  }

  @Test
  void isRenewedEarlyButNotBecauseOfATakeover() {
    Instant later = NOW.plus(Duration.ofDays(330));
    String passedOver = "{status: {conditions: [{type: Ready, status: 'True'}]}}";
    String adopted = "{metadata: {annotations: {kamaji.clastix.io/adopted: '" + later + "'}}}";

    assertThat(isKept(Manifests.tenant(passedOver), later)).isFalse();
    assertThat(isKept(Manifests.tenant(), later)).isTrue();
    assertThat(isKept(Manifests.tenant(passedOver, adopted), later)).isTrue();
  }

  @Test
  void anOddNameIsKeptToo() {
    GeneratedKubeconfig odd =
        wanted(template, Profile.client("#é, O=x+\\" + "n".repeat(80), " a=b "), NOW);
    Content content = odd.issue(SecretData.EMPTY, TestKeys.issuer(NOW));

    assertThat(odd.keep(content.data())).contains(content);
  }

  @Test
  void isGivenUpForAnotherUserGroupServerOrCa() {
    Credential other = TestKeys.issuer(NOW).authority("kubernetes");
    String both = ca.certificatePem() + other.certificatePem();

    assertThat(
            List.of(
                wanted(template, Profile.client("bob", "readers", "writers"), NOW),
                wanted(template, Profile.client("ann", "readers"), NOW),
                wanted(template, Profile.client("ann", "readers", "writers", "more"), NOW),
                wanted(
                    template(admin("https://b:1", ca.certificatePem()), authority(ca)), ANN, NOW),
                wanted(template(admin(SERVER, both), authority(ca)), ANN, NOW),
                wanted(
                    new KubeconfigTemplate("the-cluster", SERVER, "", ca.certificatePem(), other),
                    ANN,
                    NOW)))
        .allSatisfy(changed -> assertThat(changed.keep(issued.data())).isEmpty());
  }

  @Test
  void isGivenUpWhenUnreadableOrWithTheWrongKey() {
    String wrongKey =
        issued.data().text("value").replace(encode(parsed(issued).key()), encode(ca.keyPem()));

    assertThat(wanted.keep(SecretData.EMPTY)).isEmpty();
    assertThat(wanted.keep(SecretData.EMPTY.with("value", "clusters: ["))).isEmpty();
    assertThat(wanted.keep(SecretData.EMPTY.with("value", wrongKey))).isEmpty();
  }

  @Test
  void anEditAroundTheCertificateIsUndoneWithoutANewOne() {
    String text = issued.data().text("value");
    String edited = text.replace("    server:", "    insecure-skip-tls-verify: true\n    server:");

    assertThat(edited).isNotEqualTo(text);
    assertThat(wanted.keep(issued.data().with("value", edited))).contains(issued);
  }

  @Test
  void oneInGosLayoutIsKeptByteForByte() throws Exception {
    Credential made =
        new Credential(
            new JcaX509CertificateConverter()
                .getCertificate(
                    new JcaX509v3CertificateBuilder(
                            ca.certificate(),
                            BigInteger.ONE,
                            Date.from(NOW),
                            Date.from(NOW.plus(Profile.YEAR)),
                            new X500NameBuilder()
                                .addMultiValuedRDN(
                                    new ASN1ObjectIdentifier[] {BCStyle.O, BCStyle.O},
                                    new String[] {"readers", "writers"})
                                .addRDN(BCStyle.CN, "ann")
                                .build(),
                            TestKeys.RSA.getPublic())
                        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(ca.key()))),
            TestKeys.RSA.getPrivate());
    SecretData stored =
        SecretData.EMPTY.with(
            "value",
            """
            kind: Config
            apiVersion: v1
            preferences: {}
            clusters: [{name: the-cluster, cluster: {server: "%s", certificate-authority-data: %s}}]
            users: [{name: ops, user: {client-certificate-data: %s, client-key-data: %s}}]
            contexts: [{name: ops, context: {cluster: the-cluster, user: ops}}]
            current-context: ops
            """
                .formatted(
                    SERVER,
                    encode(ca.certificatePem()),
                    encode(made.certificatePem()),
                    encode(made.keyPem())));

    assertThat(wanted.keep(stored).map(Content::data)).contains(stored);
  }

  @Test
  void aTemplateThatCannotBeHadSaysWhy() {
    Secret admin = admin(SERVER, ca.certificatePem());
    Secret garbled = own(TenantSecret.ADMIN_KUBECONFIG, SecretData.EMPTY.with("admin.svc", "["));

    assertThatThrownBy(() -> template(null, authority(ca)))
        .hasMessageContaining("no Secret alpha-admin-kubeconfig");
    assertThatThrownBy(() -> template(garbled, authority(ca)))
        .hasMessageContaining("is not a kubeconfig");
    assertThatThrownBy(
            () -> KubeconfigTemplate.of(TENANT, "typo", Optional.of(admin), Optional.empty()))
        .hasMessageContainingAll("spec.controlPlaneEndpointFrom", "[admin.svc]", "typo");
    assertThatThrownBy(() -> template(admin, own(TenantSecret.CA, SecretData.EMPTY)))
        .hasMessageContaining("alpha-ca cannot be used");
    assertThatThrownBy(() -> template(admin, authority(TestKeys.issuer(NOW).authority("new"))))
        .hasMessageContaining("does not trust the tenant's CA yet");
  }

  @Test
  void theCaOfAnEarlierTenantSignsNothing() {
    Secret earlier = authority(ca);
    earlier.getMetadata().getOwnerReferences().get(0).setUid("earlier");

    assertThatThrownBy(() -> template(admin(SERVER, ca.certificatePem()), earlier))
        .hasMessageContaining("no Secret alpha-ca");
  }

  private boolean isKept(Tenant tenant, Instant now) {
    Renewal renewal = GeneratedKubeconfig.renewalFor(tenant.resource(), now, Duration.ofDays(1));
    return new GeneratedKubeconfig("ops", template, ANN, renewal).keep(issued.data()).isPresent();
  }

  private static GeneratedKubeconfig wanted(
      KubeconfigTemplate template, Profile profile, Instant now) {
    return new GeneratedKubeconfig("ops", template, profile, new Renewal(now, Duration.ofDays(1)));
  }

  private static KubeconfigTemplate template(Secret admin, Secret ca) {
    return KubeconfigTemplate.of(TENANT, "admin.svc", Optional.ofNullable(admin), Optional.of(ca));
  }

  private static Secret admin(String server, String trusted) {
    return own(
        TenantSecret.ADMIN_KUBECONFIG,
        SecretData.EMPTY.with(
            "admin.svc", new Kubeconfig(server, trusted, "a", "b").write("the-cluster", "admin")));
  }

  private static Secret authority(Credential ca) {
    return own(
        TenantSecret.CA,
        SecretData.EMPTY.with("ca.crt", ca.certificatePem()).with("ca.key", ca.keyPem()));
  }

  private static Secret own(TenantSecret kind, SecretData data) {
    return new SecretBuilder().withMetadata(kind.metadata(TENANT)).withData(data.encoded()).build();
  }

  private static Kubeconfig parsed(Content content) {
    return Kubeconfig.parse(content.data().text("value")).orElseThrow();
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
