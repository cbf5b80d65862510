package io.kamaji.it.tenant;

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
import io.kamaji.value.Kubeconfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The objects in the management cluster follow a spec that grows and shrinks. */
class TenantShapeIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Resources BUDGETS = SANDBOX.in("/apis/policy/v1", "poddisruptionbudgets");

  private final String name = TestHost.uniqueName("tenant") + "x";

  @Test
  void whatTheUserRemovesDisappears() {
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant(name, "{networkProfile: {address: 192.0.2.1}}"));
    tenant.awaitSettled();
    JsonNode spec = tenant.get().path("spec");
    List<JsonNode> plain = shape();

    tenant.patch(
        """
        spec:
          addons: {konnectivity: {}}
          networkProfile: {allowAddressAsExternalIP: true}
          controlPlane:
            service:
              additionalMetadata: {labels: {a: b}, annotations: {a: b}}
              additionalPorts: [{name: more, port: 80, targetPort: 80}]
            deployment:
              additionalMetadata: {labels: {a: b}, annotations: {a: b}}
              podAdditionalMetadata: {labels: {a: b}, annotations: {a: b}}
              extraArgs: {apiServer: [--v=2], scheduler: [--v=2], controllerManager: [--v=2]}
              additionalContainers: [{name: more, image: more}]
              additionalInitContainers: [{name: first, image: first}]
              additionalVolumes: [{name: more, emptyDir: {}}]
              additionalVolumeMounts: {apiServer: [{name: more, mountPath: /more}]}
              resources: {apiServer: {limits: {cpu: 1}}}
              probes: {liveness: {initialDelaySeconds: 9}}
              nodeSelector: {a: b}
              tolerations: [{key: a, operator: Exists}]
              topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]
              podSecurityContext: {runAsUser: 7}
              containerSecurityContexts: {scheduler: {runAsUser: 8}}
              registrySettings: {tagSuffix: -x}
              strategy: {type: Recreate}
        """);
    tenant.awaitSettled();
    assertThat(shape()).doesNotContainAnyElementsOf(plain);

    tenant.patch("[{op: replace, path: /spec, value: " + spec + "}]");
    tenant.awaitSettled();
    assertThat(shape()).isEqualTo(plain);
  }

  @Test
  void konnectivityIsInTheFirstWriteAndItsKubeconfigFollowsItsCertificate() {
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, "{addons: {konnectivity: {}}}"));
    tenant.awaitSettled();
    JsonNode deployment = SANDBOX.deployments.get(name);
    assertThat(deployment.at("/metadata/generation").asInt()).isEqualTo(1);
    assertThat(deployment.at("/spec/template/spec/containers/3/name").asText())
        .isEqualTo("konnectivity-server");
    assertThat(SANDBOX.secrets.get(name + "-konnectivity-certificate").path("type").asText())
        .isEqualTo("kubernetes.io/tls");
    assertThat(
            Certificates.in(tenant.secret("konnectivity-certificate"), "tls")
                .certificate()
                .getSubjectX500Principal())
        .hasToString("CN=system:konnectivity-server");

    for (String rotated : List.of("konnectivity-certificate", "konnectivity-kubeconfig")) {
      String oldKey = tenant.secret("konnectivity-certificate").text("tls.key");
      JsonNode oldPods = SANDBOX.deployments.get(name).at("/spec/template");
      SANDBOX.secrets.patch(
          name + "-" + rotated, "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}");
      eventually(
          () -> {
            assertThat(
                    Kubeconfig.parse(
                            tenant
                                .secret("konnectivity-kubeconfig")
                                .text("konnectivity-server.conf"))
                        .orElseThrow()
                        .key())
                .isEqualTo(tenant.secret("konnectivity-certificate").text("tls.key"))
                .isNotEqualTo(oldKey);
            assertThat(SANDBOX.deployments.get(name).at("/spec/template")).isNotEqualTo(oldPods);
          });
    }
  }

  @Test
  void whatIsRemovedAlsoLeavesRestoredObjects() {
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, "{addons: {konnectivity: {}}}"));
    tenant.awaitSettled();
    tenant.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();
    for (Resources kind : List.of(SANDBOX.services, SANDBOX.deployments)) {
      JsonNode backup = Manifests.backupOf(kind.get(name));
      kind.delete(name);
      kind.create(backup);
    }

    tenant.patch("{spec: {addons: {konnectivity: null}}}");
    tenant.patch(TestTenant.RESUME);
    tenant.awaitSettled();

    assertThat(shape().toString()).doesNotContain("konnectivity");
  }

  @Test
  void aTenantWithNoReadyPodIsJudgedByItsOldestKubeletAwakeOrAsleep() {
    String seen = "{metadata: {annotations: {kamaji.clastix.io/oldest-kubelet: %s}}}";
    TestTenant tenant = SANDBOX.settledTenant(name);
    tenant.patch(seen.formatted("v1.30"));

    tenant.patch("{spec: {kubernetes: {version: v1.34.3}}}");
    tenant.awaitWaiting("WorkersTooOld");
    assertThat(SANDBOX.deployments.get(name).toString()).doesNotContain("v1.34.3");

    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    assertThat(SANDBOX.deployments.awaitHolding(name, "{spec: {replicas: 0}}").toString())
        .doesNotContain("v1.34.3");

    tenant.patch(seen.formatted("v1.31"));
    tenant.awaitWaiting("Sleeping");
    assertThat(SANDBOX.deployments.get(name).toString()).contains("v1.34.3");
    assertThat(tenant.events())
        .extracting(event -> event.path("reason").asText())
        .contains("WorkersNotChecked");
  }

  @Test
  void severalReplicasGetABudgetUnlessTheUserHasOne() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    assertThat(BUDGETS.exists(name)).isFalse();

    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 2}}}}");
    tenant.awaitSettled();
    assertThat(BUDGETS.get(name).at("/spec/maxUnavailable").asInt()).isEqualTo(1);

    BUDGETS.create(
        Manifests.yaml(
            "{metadata: {name: mine}, spec: {minAvailable: 1, selector: {matchLabels: {kamaji.clastix.io/name: %s}}}}"
                .formatted(name)));
    BUDGETS.awaitGone(name);
    BUDGETS.delete("mine");
    eventually(() -> assertThat(BUDGETS.exists(name)).isTrue());
  }

  @Test
  void anAgedLeafIsRenewedLongBeforeItExpiresUnlessItsSecretIsPaused() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    String secret = name + "-api-server-kubelet-client-certificate";
    Credential aged =
        Certificates.issuer(KeyAlgorithm.ECDSA_P256, Instant.now().minus(Duration.ofDays(300)))
            .leaf(
                Profile.client("kube-apiserver-kubelet-client"),
                Certificates.in(tenant.secret("ca"), "ca"));
    SANDBOX.secrets.patch(
        secret,
        Manifests.merged(
            Manifests.dataPatch(Certificates.asData("apiserver-kubelet-client", aged)),
            TestTenant.PAUSE));
    eventually(
        () ->
            assertThat(
                    tenant
                        .get()
                        .at("/status/certificates/apiServerKubeletClient/checksum")
                        .asText())
                .isEqualTo(Certificates.asData("apiserver-kubelet-client", aged).checksum()));
    assertThat(expiry("api-server-kubelet-client-certificate")).isEqualTo(aged.expiry());
    assertThat(expiry("ca")).isEqualTo(Certificates.in(tenant.secret("ca"), "ca").expiry());

    SANDBOX.secrets.patch(secret, TestTenant.RESUME);

    eventually(
        () ->
            assertThat(expiry("api-server-kubelet-client-certificate"))
                .isAfter(Instant.now().plus(Duration.ofDays(360))));
  }

  private Instant expiry(String component) {
    String series =
        SANDBOX
            .operator()
            .metrics()
            .lines()
            .filter(
                line ->
                    line.startsWith("kamaji_certificate_expiration_timestamp_seconds{")
                        && line.contains('"' + name + '"')
                        && line.contains('"' + component + '"'))
            .findFirst()
            .orElseThrow();
    return Instant.ofEpochSecond(
        (long) Double.parseDouble(series.substring(series.lastIndexOf(' '))));
  }

  private List<JsonNode> shape() {
    return Stream.of(SANDBOX.services.get(name), SANDBOX.deployments.get(name))
        .flatMap(
            object ->
                Stream.of("/spec", "/metadata/labels", "/metadata/annotations").map(object::at))
        .toList();
  }
}
