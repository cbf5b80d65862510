package io.kamaji.model.tenant;

import static io.kamaji.model.Manifests.NOW;
import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static io.kamaji.model.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.json.Json;
import io.kamaji.kube.write.Desired;
import io.kamaji.model.Manifests;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Profile;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.PreservedField;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptionTest {
  private static final String ADOPTED =
      "metadata: {annotations: {kamaji.clastix.io/adopted: '2030-01-01T00:00:00Z'}}";
  private static final String OPTED_IN =
      "metadata: {annotations: {kamaji.clastix.io/use-defaults: 'true'}}";
  private static final String PROVISIONED = "status: {storage: {setup: {schema: s, user: u}}}";
  private static final String ADDONS = spec("addons", "{coreDNS: {}, kubeProxy: {}}");

  private static Optional<Instant> timeToRecord(SecretData storeCertificate, String... edits) {
    return new Adoption(Manifests.resource(edits))
        .timeToRecord(
            () ->
                StoreSecrets.areKamajis(
                    secret ->
                        secret == TenantSecret.DATASTORE_CERTIFICATE
                            ? storeCertificate
                            : SecretData.EMPTY),
            NOW);
  }

  private static SecretData storeCertificate(String... groups) {
    Issuer issuer = TestKeys.issuer(NOW);
    return SecretData.EMPTY.with(
        "server.crt",
        issuer.leaf(Profile.client("u", groups), issuer.authority("ca")).certificatePem());
  }

  @Test
  void kamajisTenantIsKnownByItsStatusOrItsStoreCertificate() {
    assertThat(timeToRecord(SecretData.EMPTY, PROVISIONED)).contains(NOW);
    assertThat(timeToRecord(storeCertificate("system:masters"))).contains(NOW);
    assertThat(timeToRecord(storeCertificate())).isEmpty();
    assertThat(timeToRecord(SecretData.EMPTY, PROVISIONED, "status: {conditions: [{type: Ready}]}"))
        .isEmpty();
  }

  @Test
  void statusRemembersWhenTheAnnotationIsDropped() {
    assertThat(timeToRecord(SecretData.EMPTY, "status: {adopted: '2029-01-01T00:00:00Z'}"))
        .contains(Instant.parse("2029-01-01T00:00:00Z"));
  }

  @Test
  void securityContextsAndKubeProxyChangeOnlyOnRequest() {
    assertThat(rendered(ADOPTED)).doesNotContain("runAsNonRoot", "clusterCIDR: \\\"10.244");
    assertThat(rendered(ADOPTED, OPTED_IN)).contains("runAsNonRoot", "clusterCIDR: \\\"10.244");
  }

  @Test
  void nodeRestrictionAndThePodsTokenChangeOnlyOnRequest() {
    String[] defaults = {"NodeRestriction", "automountServiceAccountToken", "enableServiceLinks"};
    Function<Tenant, String> pods =
        tenant -> Json.write(ControlPlaneDeployment.of(tenant, Manifests.BLANK_INPUTS));

    assertThat(pods.apply(tenant(ADOPTED))).doesNotContain(defaults);
    assertThat(pods.apply(tenant(ADOPTED, OPTED_IN))).contains(defaults);
  }

  @ParameterizedTest
  @CsvSource({
    "registry.k8s.io/coredns/coredns:v1.14.2, registry.k8s.io/coredns/coredns:v1.14.2",
    "registry.k8s.io/coredns/coredns:v1.11.1, registry.k8s.io/coredns/coredns:v1.12.1",
    "other.example/coredns:v1.14.2, registry.k8s.io/coredns/coredns:v1.12.1"
  })
  void anAdoptedCoreDnsIsNeverDowngraded(String running, String expected) {
    GuestPlan.Item item =
        Manifests.plan(tenant(ADDONS, ADOPTED, OPTED_IN)).present().stream()
            .filter(found -> found.object() instanceof Deployment)
            .findFirst()
            .orElseThrow();
    ObjectNode wanted = Desired.stamp(item.object());
    JsonNode live =
        yaml("{spec: {replicas: 2, template: {spec: {containers: [{image: '" + running + "'}]}}}}");

    item.preservedFields().forEach(keep -> keep.carry(live, wanted));

    assertThat(wanted.findValuesAsText("image")).containsExactly(expected);
  }

  @Test
  void kamajisFormStaysUntilOursChangesOrItIsEdited() {
    AdoptedField rule = new AdoptedField("/data", List.of("kama"), true);
    ObjectNode held = carried(rule, yaml("{data: {a: kamajis}}"), "ours");
    assertThat(held.at("/data/a").asText()).isEqualTo("kamajis");
    assertThat(carried(rule, held, "ours")).isEqualTo(held);

    ObjectNode replaced = carried(rule, held, "ours, changed");
    assertThat(replaced.at("/data/a").asText()).isEqualTo("ours, changed");
    assertThat(carried(rule, replaced, "ours").at("/data/a").asText()).isEqualTo("ours");

    held.withObject("/data").put("a", "kamajis, edited");
    assertThat(carried(rule, held, "ours").at("/data/a").asText()).isEqualTo("ours");
  }

  @Test
  void aFormThatIsOutOfDateIsNotKept() {
    JsonNode live = yaml("{data: {a: kamajis}}");

    assertThat(
            List.of(
                new AdoptedField("/data", List.of("new key"), true),
                new AdoptedField("/data", List.of(), false)))
        .allSatisfy(
            rule ->
                assertThat(carried(rule, live, "ours").at("/data/a").asText()).isEqualTo("ours"));
  }

  @Test
  void tenantsRenewOnDifferentDaysAndNotAtTheirTakeover() {
    Issuer lastYear = TestKeys.issuer(NOW.minus(Duration.ofDays(330)));
    Credential leaf = lastYear.leaf(Profile.client("a"), lastYear.authority("ca"));
    Duration day = Duration.ofDays(1);

    assertThat(
            IntStream.range(0, 100)
                .mapToObj(
                    number ->
                        new KeyPolicy(tenant("metadata: {name: t" + number + "}").resource())
                            .renewal(NOW, day)
                            .dueAt(leaf)))
        .allMatch(NOW::isAfter)
        .extracting(due -> due.truncatedTo(ChronoUnit.DAYS))
        .satisfies(days -> assertThat(Set.copyOf(days)).hasSizeGreaterThan(40));
    assertThat(new KeyPolicy(tenant(ADOPTED).resource()).renewal(NOW, day).dueAt(leaf))
        .isAfter(NOW.plus(Duration.ofDays(14)));
  }

  private static ObjectNode carried(PreservedField rule, JsonNode live, String value) {
    ObjectNode wanted =
        Desired.stamp(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName("a")
                .endMetadata()
                .addToData("a", value)
                .build());
    rule.carry(live, wanted);
    return wanted;
  }

  private static String rendered(String... edits) {
    Tenant tenant =
        tenant(Stream.concat(Stream.of(ADDONS), Stream.of(edits)).toArray(String[]::new));
    return Json.write(ControlPlaneDeployment.of(tenant, Manifests.BLANK_INPUTS))
        + Json.write(
            Manifests.plan(tenant).present().stream().map(GuestPlan.Item::object).toList());
  }
}
