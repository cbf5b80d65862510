package io.kamaji.it.generator;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.pki.Credential;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Subject;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** KubeconfigGenerators under one running operator. */
class GeneratorIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String ROTATE =
      "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}";

  private final String name = TestHost.uniqueName("gen");

  @AfterEach
  void deleteGenerators() {
    TestGenerator.deleteAll();
  }

  @Test
  void aSelectedTenantGetsAKubeconfigWithItsOwnCaAndKindOfKey() {
    TestGenerator generator =
        TestGenerator.create(
            name, "{groups: [{stringValue: readers}, {fromDefinition: metadata.name}]}");
    TestTenant plain = tenant();
    TestTenant other = tenant();
    TestTenant rsa =
        SANDBOX.create(Manifests.tenant(name + "-rsa", "{pki: {keyAlgorithm: RSA-2048}}"));

    generator.select(plain, rsa);

    generator.awaitCounts(2, 2);
    Credential credential = generator.credential(plain);
    assertThat(Subject.of(credential))
        .isEqualTo(new Subject("ann", Set.of("readers", plain.name())));
    assertThat(Certificates.isSignedBy(credential, ca(plain))).isTrue();
    assertThat(credential.key().getAlgorithm()).isEqualTo("EC");
    assertThat(generator.credential(rsa).key().getAlgorithm()).isEqualTo("RSA");
    assertThat(generator.kubeconfig(plain).server())
        .isEqualTo("https://%s.%s.svc:6443", plain.name(), SANDBOX.namespace);
    assertThat(generator.hasSecret(other)).isFalse();
    assertThat(SANDBOX.operator().daemon.log())
        .contains(generator.secretName(plain))
        .doesNotContain("PRIVATE KEY", plain.secret(name).encoded().get("value"));
  }

  @Test
  void secretsGoWithTheSelectionAndWithTheGenerator() {
    TestTenant leaving = tenant();
    TestTenant staying = tenant();
    TestGenerator generator = serving(leaving, staying);

    generator.deselect(leaving);
    SANDBOX.secrets.awaitGone(generator.secretName(leaving));
    generator.awaitCounts(1, 1);
    assertThat(generator.hasSecret(staying)).isTrue();

    generator.delete();
    SANDBOX.secrets.awaitGone(generator.secretName(staying));
  }

  @Test
  void aNamespacesLabelsAreFollowed() {
    TestTenant tenant = tenant();
    TestGenerator generator =
        TestGenerator.create(name, "{namespaceSelector: {matchLabels: {env: prod}}}");
    generator.select(tenant);
    TestGenerator.awaitEarlierPasses();
    assertThat(generator.hasSecret(tenant)).isFalse();

    Resources.NAMESPACES.patch(SANDBOX.namespace, "{metadata: {labels: {env: prod}}}");
    generator.awaitCounts(1, 1);
    assertThat(generator.hasSecret(tenant)).isTrue();

    Resources.NAMESPACES.patch(SANDBOX.namespace, "{metadata: {labels: {env: test}}}");
    SANDBOX.secrets.awaitGone(generator.secretName(tenant));
  }

  @Test
  void aChangedUserEndpointOrCaIsFollowed() {
    TestTenant tenant = tenant();
    TestGenerator generator = serving(tenant);

    generator.patch("{spec: {user: {stringValue: bob}, controlPlaneEndpointFrom: admin.conf}}");
    generator.awaitCounts(1, 1);
    assertThat(generator.credential(tenant).commonName()).isEqualTo("bob");

    tenant.patch("{spec: {networkProfile: {address: 198.51.100.7}}}");
    eventually(
        () ->
            assertThat(generator.kubeconfig(tenant).server())
                .isEqualTo("https://198.51.100.7:6443"));

    Credential ca = Certificates.issuer().authority("replacement");
    SANDBOX.secrets.patch(
        tenant.name() + "-ca", Manifests.dataPatch(Certificates.asData("ca", ca)));
    eventually(
        () -> assertThat(Certificates.isSignedBy(generator.credential(tenant), ca)).isTrue());
    assertThat(generator.kubeconfig(tenant).authority()).isEqualTo(ca.certificatePem());
  }

  @Test
  void driftIsRepaired() {
    TestTenant tenant = tenant();
    TestGenerator generator = serving(tenant);
    String secret = generator.secretName(tenant);
    JsonNode before = generator.secret(tenant);

    SANDBOX.secrets.patch(
        secret, "{metadata: {ownerReferences: null, labels: {kamaji.clastix.io/project: null}}}");
    eventually(
        () ->
            assertThat(List.of("/metadata/labels", "/metadata/ownerReferences", "/data"))
                .allMatch(part -> generator.secret(tenant).at(part).equals(before.at(part))));

    SANDBOX.secrets.patch(secret, Manifests.dataPatch(SecretData.EMPTY.with("value", "broken")));
    eventually(() -> assertThat(generator.credential(tenant).commonName()).isEqualTo("ann"));

    SANDBOX.secrets.delete(secret);
    eventually(() -> assertThat(generator.credential(tenant).commonName()).isEqualTo("ann"));
  }

  @Test
  void theRotateAnnotationReissuesOnce() {
    TestTenant tenant = tenant();
    TestGenerator generator = serving(tenant);
    Credential old = generator.credential(tenant);

    SANDBOX.secrets.patch(generator.secretName(tenant), ROTATE);

    eventually(
        () ->
            assertThat(generator.credential(tenant).certificate()).isNotEqualTo(old.certificate()));
    JsonNode rotated = generator.secret(tenant);
    assertThat(rotated.at("/metadata/annotations").path("certs.kamaji.clastix.io/rotate").asText())
        .matches("\\d{4}-\\d\\d-\\d\\dT.*Z");
    TestGenerator.awaitEarlierPasses();
    assertThat(generator.secret(tenant)).isEqualTo(rotated);
  }

  @Test
  void renewalComesWhenItIsDueWithNoEvent() {
    TestTenant tenant = tenant();
    TestGenerator generator = serving(tenant);
    Kubeconfig issued = generator.kubeconfig(tenant);
    // Valid from now, and due after 60 to 80 percent of half a minute: later than the pass that a
    // change of status causes.
    Duration skew = Duration.ofMinutes(5);
    Duration validity = Duration.ofHours(24).plusSeconds(30).minus(skew);
    Credential aging =
        Certificates.issuer(KeyAlgorithm.ECDSA_P256, Instant.now().plus(skew))
            .leaf(
                new Profile("ann", List.of(), Profile.Usage.CLIENT, List.of(), validity),
                ca(tenant));
    String text =
        new Kubeconfig(issued.server(), issued.authority(), aging.certificatePem(), aging.keyPem())
            .write(tenant.name(), name);

    SANDBOX.secrets.patch(
        generator.secretName(tenant), Manifests.dataPatch(SecretData.EMPTY.with("value", text)));

    eventually(() -> assertThat(generator.credential(tenant).expiry()).isAfter(aging.expiry()));
    Instant renewed = generator.credential(tenant).expiry().minus(Profile.YEAR);
    assertThat(renewed).isAfter(aging.certificate().getNotBefore().toInstant().plusSeconds(17));
  }

  @Test
  void aPausedGeneratorNeitherIssuesNorDeletes() {
    TestTenant leaving = tenant();
    TestTenant joining = tenant();
    TestGenerator generator = serving(leaving);

    generator.patch(TestTenant.PAUSE);
    TestGenerator.awaitEarlierPasses();
    generator.deselect(leaving);
    generator.select(joining);
    TestGenerator.awaitEarlierPasses();
    assertThat(generator.hasSecret(leaving)).isTrue();
    assertThat(generator.hasSecret(joining)).isFalse();

    generator.patch(TestTenant.RESUME);
    SANDBOX.secrets.awaitGone(generator.secretName(leaving));
    eventually(() -> assertThat(generator.hasSecret(joining)).isTrue());
  }

  @Test
  void aPausedTenantIsLeftAloneEvenWhenTheGeneratorGoes() {
    TestTenant tenant = tenant();
    TestGenerator generator = serving(tenant);
    JsonNode before = generator.secret(tenant);

    tenant.patch(TestTenant.PAUSE);
    TestGenerator.awaitEarlierPasses();
    generator.awaitCounts(1, 1);
    generator.patch("{spec: {user: {stringValue: bob}}}");
    generator.awaitError(key(tenant), "paused");
    generator.delete();
    TestGenerator.awaitEarlierPasses();
    assertThat(generator.secret(tenant)).isEqualTo(before);

    tenant.patch(TestTenant.RESUME);
    SANDBOX.secrets.awaitGone(generator.secretName(tenant));
  }

  @Test
  void aUsersSecretIsRefusedUntilItGoesAndStopsNoOtherTenant() {
    TestTenant blocked = SANDBOX.settledTenant("a-" + name);
    TestTenant free = tenant();
    JsonNode theirs =
        SANDBOX.secrets.create(
            Manifests.secret(blocked.name() + "-" + name, SecretData.EMPTY.with("value", "mine")));
    TestGenerator generator = TestGenerator.create(name, "{}");

    generator.select(blocked, free);

    generator.awaitCounts(2, 1);
    generator.awaitError(key(blocked), generator.secretName(blocked), "managed-by");
    assertThat(generator.secret(blocked)).isEqualTo(theirs);

    SANDBOX.secrets.delete(generator.secretName(blocked));
    generator.awaitCounts(2, 2);
  }

  @Test
  void aWriteThatIsRefusedIsReportedAndStopsNoOtherTenant() {
    TestTenant frozen = SANDBOX.settledTenant("a-" + name);
    TestTenant free = tenant();
    TestGenerator generator = serving(frozen, free);
    SANDBOX.secrets.patch(generator.secretName(frozen), "{immutable: true}");

    generator.patch("{spec: {user: {stringValue: bob}}}");

    generator.awaitError(key(frozen), "immutable");
    assertThat(generator.credential(free).commonName()).isEqualTo("bob");
  }

  @Test
  void aTenantsOwnNamesAreNeverTaken() {
    TestTenant tenant = tenant();
    JsonNode ca = SANDBOX.secrets.get(tenant.name() + "-ca");

    for (String taken : List.of("ca", "konnectivity-kubeconfig", "next-ca")) {
      TestGenerator generator = TestGenerator.create(taken, "{}");
      generator.select(tenant);
      generator.awaitError(key(tenant), generator.secretName(tenant), "reserved");
    }

    assertThat(SANDBOX.secrets.get(tenant.name() + "-ca")).isEqualTo(ca);
    assertThat(SANDBOX.secrets.names())
        .doesNotContain(tenant.name() + "-konnectivity-kubeconfig", tenant.name() + "-next-ca");
  }

  @Test
  void aMistakeInTheSpecIsReportedAndCostsNoSecret() {
    TestTenant tenant = tenant();
    TestGenerator generator = serving(tenant);
    JsonNode before = generator.secret(tenant);

    generator.patch("{spec: {user: {stringValue: ''}}}");
    generator.awaitError(name, "spec.user: is empty");
    generator.awaitCounts(1, 0);
    generator.patch("{spec: {user: {stringValue: null, fromDefinition: metadata.typo}}}");
    generator.awaitError(key(tenant), "\"metadata.typo\" is not found");
    generator.patch("{spec: {namespaceSelector: {matchExpressions: [{key: a, operator: Is}]}}}");
    generator.awaitError(name, "spec.namespaceSelector.matchExpressions[0].operator", "\"Is\"");

    TestGenerator.awaitEarlierPasses();
    assertThat(generator.secret(tenant)).isEqualTo(before);
    assertThat(new Resources("/api/v1/namespaces/default/events").list())
        .filteredOn(event -> event.at("/involvedObject/name").asText().equals(name))
        .extracting(event -> event.path("reason").asText())
        .containsExactly("InvalidSpec", "InvalidSpec");
  }

  @Test
  void aNameTooLongForALabelIsReported() {
    String longName = "n".repeat(64);

    TestGenerator.create(longName, "{tenantControlPlaneSelector: null}")
        .awaitError(longName, "metadata.name", "63");
  }

  @Test
  void theSampleIsServed() {
    TestTenant tenant = tenant();
    tenant.patch("{metadata: {labels: {tier: production}}}");

    TestGenerator.ALL.create(
        Manifests.yaml(TestHost.read(Path.of("kubernetes/samples/kubeconfig-generator.yaml"))));

    TestGenerator sample = new TestGenerator("deployer");
    sample.awaitCounts(1, 1);
    assertThat(Subject.of(sample.credential(tenant)))
        .isEqualTo(new Subject("deployer", Set.of("deployers", SANDBOX.namespace)));
  }

  private TestGenerator serving(TestTenant... tenants) {
    TestGenerator generator = TestGenerator.create(name, "{}");
    generator.select(tenants);
    generator.awaitCounts(tenants.length, tenants.length);
    return generator;
  }

  private static TestTenant tenant() {
    return SANDBOX.settledTenant(TestHost.uniqueName("tenant"));
  }

  private static String key(TestTenant tenant) {
    return SANDBOX.namespace + "/" + tenant.name();
  }

  private static Credential ca(TestTenant tenant) {
    return Certificates.in(tenant.secret("ca"), "ca");
  }
}
