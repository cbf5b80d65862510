package io.kamaji.it.certificates;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.accidents.Operation;
import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.pki.Credential;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A tenant that the operator can take no further still gets its certificates in time. */
class RenewalDespiteFaultsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String SERVING = "api-server-certificate";
  private static final String SCHEDULER = "scheduler-kubeconfig";
  private static final Duration NEARLY_OVER = Duration.ofHours(1);

  private final String name = TestHost.uniqueName("faulty");

  @AfterEach
  void deleteGenerators() {
    TestGenerator.deleteAll();
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault("a refused version", "InvalidSpec", edit("{spec: {kubernetes: {version: latest}}}")),
        fault(
            "an invalid field",
            "InvalidSpec",
            edit("{spec: {networkProfile: {certSANs: ['not a name']}}}")),
        fault(
            "a store that has moved out of reach",
            "DataStoreUnreachable",
            tenant ->
                Resources.DATASTORES.patch(
                    tenant.name(), "{spec: {endpoints: ['" + TestHost.freeAddress() + "']}}")),
        fault(
            "an address that is gone",
            "WaitingForLoadBalancer",
            edit(
                "{spec: {networkProfile: {address: null}, controlPlane: {service: {serviceType:"
                    + " LoadBalancer}}}}")),
        fault(
            "a Deployment that is refused",
            "RequestFailed",
            edit("{spec: {controlPlane: {deployment: {runtimeClassName: Not_A_Name}}}}")),
        fault(
            "a value that is nested too deeply to be read",
            "Unreadable",
            edit(
                "{spec: {kubernetes: {kubelet: {configurationJSONPatches: [{op: add, path: /a, value: %s}]}}}}"
                    .formatted("[".repeat(200) + "]".repeat(200)))),
        fault(
            "a missing DataStore",
            "DataStoreNotFound",
            tenant -> Resources.DATASTORES.erase(tenant.name())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void leavesAreRenewedAndReachThePods(Consumer<TestTenant> fault, String reason) {
    TestTenant tenant = create();
    SecretData admin = tenant.secret("admin-kubeconfig");
    List<String> names = Certificates.hosts(serving(tenant));
    JsonNode pod = SANDBOX.deployments.get(name).at("/spec/template/spec");
    fault.accept(tenant);
    tenant.awaitWaiting(reason);

    age(tenant);

    awaitRenewed(tenant);
    assertThat(Certificates.hosts(serving(tenant))).containsExactlyInAnyOrderElementsOf(names);
    assertThat(scheduler(tenant).commonName()).isEqualTo("system:kube-scheduler");
    assertThat(SANDBOX.deployments.get(name).at("/spec/template/spec")).isEqualTo(pod);
    assertThat(tenant.secret("admin-kubeconfig")).as("not due").isEqualTo(admin);
    tenant.awaitWaiting(reason);
  }

  @Test
  void aGeneratedKubeconfigIsRenewedTooAndCorrectingTheSpecRollsNothing() {
    TestTenant tenant = create();
    TestGenerator generator = TestGenerator.create(TestHost.uniqueName("gen"), "{}");
    generator.select(tenant);
    generator.awaitCounts(1, 1);
    Credential generated = generator.credential(tenant);
    tenant.patch("{spec: {kubernetes: {version: latest}}}");
    tenant.awaitWaiting("InvalidSpec");

    age(tenant);
    tenant.rotate(generator.name());
    tenant.rotate("konnectivity-kubeconfig");

    awaitRenewed(tenant);
    eventually(
        () -> {
          assertThat(generator.credential(tenant)).isNotEqualTo(generated);
          assertThat(tenant.secrets()).noneMatch(Operation::awaitsRotation);
          assertThat(template()).contains(tenant.secret("konnectivity-kubeconfig").checksum());
        });
    String renewed = template();
    tenant.patch("{spec: {kubernetes: {version: v1.33.4}}}");
    tenant.awaitSettled();
    assertThat(template()).isEqualTo(renewed);
  }

  @Test
  void podsThatMayHoldTheLastCopyOfAKeyAreRolledOnlyOnceItIsBack() {
    TestTenant tenant = create();
    String before = template();
    SecretData key = tenant.secret("sa-certificate");
    SANDBOX.secrets.patch(name + "-sa-certificate", "{data: null}");
    tenant.awaitWaiting("KeyMissing");

    age(tenant);

    eventually(
        () ->
            assertThat(List.of(serving(tenant), scheduler(tenant)))
                .allMatch(RenewalDespiteFaultsIT::isFresh));
    SANDBOX.awaitEarlierPasses();
    assertThat(template()).isEqualTo(before);
    SANDBOX.secrets.patch(name + "-sa-certificate", Manifests.dataPatch(key));
    awaitRenewed(tenant);
  }

  @Test
  void entriesThatAUserHasAddedNeitherCauseNorPreventARenewal() {
    TestTenant tenant = create();
    tenant.patch("{spec: {kubernetes: {version: latest}}}");
    tenant.awaitWaiting("InvalidSpec");
    Credential ca = Certificates.in(tenant.secret("ca"), "ca");
    SANDBOX.secrets.patch(
        name + "-" + SERVING,
        Manifests.dataPatch(
            Certificates.asData("mine", Certificates.lookalike(serving(tenant), ca, NEARLY_OVER))));
    SANDBOX.secrets.patch(
        name + "-" + SCHEDULER, Manifests.dataPatch(SecretData.EMPTY.with("note", "mine")));

    age(tenant);

    awaitRenewed(tenant);
    Credential renewed = serving(tenant);
    tenant.patch("{metadata: {annotations: {another: pass}}}");
    SANDBOX.awaitEarlierPasses();
    assertThat(serving(tenant)).isEqualTo(renewed);
  }

  private static boolean isFresh(Credential leaf) {
    return leaf.expiry().isAfter(Instant.now().plus(Duration.ofDays(300)));
  }

  private TestTenant create() {
    SANDBOX.addDataStore(name, Etcd.shared(Etcd.CURRENT).spec());
    ObjectNode manifest =
        Manifests.tenant(
            name,
            "{dataStore: %s, addons: {konnectivity: {}}, networkProfile: {address: 198.51.100.1, certSANs: [api.example.com]}}"
                .formatted(name));
    TestTenant tenant = SANDBOX.create(Manifests.merged(manifest, Webhooks.UNCHECKED));
    tenant.awaitSettled();
    return tenant;
  }

  /** Puts in certificates that are about to expire. */
  private static void age(TestTenant tenant) {
    Credential ca = Certificates.in(tenant.secret("ca"), "ca");
    SANDBOX.secrets.patch(
        tenant.name() + "-" + SERVING,
        Manifests.dataPatch(
            Certificates.asData(
                "apiserver", Certificates.lookalike(serving(tenant), ca, NEARLY_OVER))));
    Credential old = Certificates.lookalike(scheduler(tenant), ca, NEARLY_OVER);
    Kubeconfig stored = schedulerConfig(tenant);
    SANDBOX.secrets.patch(
        tenant.name() + "-" + SCHEDULER,
        Manifests.dataPatch(
            SecretData.EMPTY.with(
                "scheduler.conf",
                new Kubeconfig(
                        stored.server(), stored.authority(), old.certificatePem(), old.keyPem())
                    .write("a", "a"))));
  }

  private void awaitRenewed(TestTenant tenant) {
    Credential ca = Certificates.in(tenant.secret("ca"), "ca");
    eventually(
        () -> {
          assertThat(List.of(serving(tenant), scheduler(tenant)))
              .allMatch(RenewalDespiteFaultsIT::isFresh)
              .allMatch(leaf -> Certificates.isSignedBy(leaf, ca));
          assertThat(template())
              .contains(tenant.secret(SERVING).checksum(), tenant.secret(SCHEDULER).checksum());
        });
  }

  private String template() {
    return SANDBOX.deployments.get(name).at("/spec/template").toString();
  }

  private static Credential serving(TestTenant tenant) {
    return Certificates.in(tenant.secret(SERVING), "apiserver");
  }

  private static Kubeconfig schedulerConfig(TestTenant tenant) {
    return Kubeconfig.parse(tenant.secret(SCHEDULER).text("scheduler.conf")).orElseThrow();
  }

  private static Credential scheduler(TestTenant tenant) {
    Kubeconfig kubeconfig = schedulerConfig(tenant);
    return Credential.parse(kubeconfig.certificate(), kubeconfig.key());
  }

  private static Arguments fault(String name, String reason, Consumer<TestTenant> cause) {
    return Arguments.of(Named.of(name, cause), reason);
  }

  private static Consumer<TestTenant> edit(String patch) {
    return tenant -> tenant.patch(patch);
  }
}
