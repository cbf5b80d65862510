package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.FakeTenantStatus;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The provider owns what it maps and what it makes, and nothing else. */
class ControlPlaneOwnershipIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withProvider();

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @Test
  void theTenantBelongsToItAndHasTheClustersNetworks() {
    plane.create(
        "{addons: {coreDNS: {}}, network: {dnsServiceIPs: [10.80.0.53, 'fd00:2::53']}}",
        """
        {clusterNetwork: {apiServerPort: 7443, serviceDomain: own.local,
          services: {cidrBlocks: [10.80.0.0/16, 'fd00:2::/108']},
          pods: {cidrBlocks: [10.81.0.0/16, 'fd00:1::/56']}}}
        """);

    JsonNode tenant =
        plane.awaitTenant(
            """
            spec:
              networkProfile:
                port: 7443
                clusterDomain: own.local
                serviceCidrs: [10.80.0.0/16, 'fd00:2::/108']
                podCidrs: [10.81.0.0/16, 'fd00:1::/56']
                dnsServiceIPs: [10.80.0.53, 'fd00:2::53']
            """);

    assertThat(tenant.at("/spec/addons").fieldNames()).toIterable().containsExactly("coreDNS");
    assertControlled(tenant);
    assertThat(tenant.at("/metadata/ownerReferences/0/blockOwnerDeletion").asBoolean()).isTrue();
  }

  @Test
  void whatOthersSetOnTheTenantSurvivesAndWhatIsMappedIsRepaired() {
    String foreign =
        """
        metadata: {labels: {theirs: a}, annotations: {theirs: b}, finalizers: [example.com/theirs]}
        spec:
          dataStore: chosen
          dataStoreSchema: given
          dataStoreUsername: given
          writePermissions: {blockCreation: true}
          networkProfile: {allowAddressAsExternalIP: true, port: 7443}
          controlPlane: {deployment: {registrySettings: {tagSuffix: -fips}}}
        """;
    TestTenant tenant = plane.create("{}").tenant();
    tenant.patch(foreign);

    plane.patch("{spec: {replicas: 3, registry: registry.example.com}}");
    plane.awaitTenant("{spec: {controlPlane: {deployment: {replicas: 3}}}}");
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 5, nodeSelector: {a: b}}}}}");

    plane.awaitTenant("{spec: {controlPlane: {deployment: {replicas: 3, nodeSelector: null}}}}");
    plane.awaitTenant(foreign);
  }

  @Test
  void whatTheControlPlaneDropsLeavesTheTenant() {
    plane.create(
        Manifests.merged(
            plane.manifest(
                """
                {addons: {kubeProxy: {}}, apiServer: {extraArgs: [--v=2]},
                 network: {serviceType: LoadBalancer, serviceAnnotations: {a: b},
                   loadBalancerConfig: {loadBalancerSourceRanges: [192.0.2.0/24]}}}
                """),
            """
            metadata:
              labels: {kept: a, dropped: b}
              annotations: {kamaji.clastix.io/paused: '', kubectl.kubernetes.io/last-applied-configuration: '{}'}
            """),
        "{}");
    plane.awaitTenant(
        """
        metadata:
          labels: {kept: a, dropped: b}
          annotations: {kamaji.clastix.io/paused: '', kubectl.kubernetes.io/last-applied-configuration: null}
        spec: {networkProfile: {loadBalancerSourceRanges: [192.0.2.0/24]}}
        """);

    plane.patch(
        """
        metadata: {labels: {dropped: null}, annotations: {kamaji.clastix.io/paused: null}}
        spec: {addons: null, apiServer: null, network: {serviceAnnotations: null, loadBalancerConfig: null}}
        """);

    plane.awaitTenant(
        """
        metadata: {labels: {kept: a, dropped: null}, annotations: {kamaji.clastix.io/paused: null}}
        spec:
          addons: {kubeProxy: null}
          networkProfile: {loadBalancerSourceRanges: null}
          controlPlane:
            deployment: {extraArgs: {apiServer: null}}
            service: {additionalMetadata: {annotations: {a: null}}}
        """);
  }

  @Test
  void aTenantThatAnotherObjectControlsIsLeftAlone() {
    JsonNode foreign =
        SANDBOX.tenants.create(Manifests.merged(Manifests.tenant(plane.name()), someoneElses()));

    plane.create("{replicas: 3}");

    assertThat(plane.awaitWaiting(CREATED, "NameConflict")).contains(plane.name());
    assertThat(SANDBOX.tenants.get(plane.name())).isEqualTo(foreign);

    SANDBOX.tenants.delete(plane.name());
    assertControlled(plane.awaitTenant("{spec: {controlPlane: {deployment: {replicas: 3}}}}"));
  }

  @Test
  void norIsThatOfAnEarlierControlPlaneOfTheSameName() {
    plane.create("{}").awaitSucceeded(CREATED);
    // Paused, it leaves its tenant to the garbage collector, which this API server lacks.
    plane.patch("{metadata: {annotations: {cluster.x-k8s.io/paused: ''}}}");
    SANDBOX.controlPlanes.delete(plane.name());
    SANDBOX.controlPlanes.awaitGone(plane.name());
    SANDBOX.clusters.delete(plane.cluster());
    JsonNode earlier = plane.tenant().get();

    plane.create("{replicas: 3}").awaitWaiting(CREATED, "NameConflict");

    assertThat(plane.tenant().get()).isEqualTo(earlier);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kubeconfig", "ca"})
  void aSecretThatAnotherObjectControlsIsLeftAlone(String suffix) {
    assertNeverOverwritten(
        Manifests.merged(
            Manifests.secret(plane.cluster() + "-" + suffix, SecretData.EMPTY.with("value", "x")),
            someoneElses()));
  }

  @Test
  void soIsTheUsersOwnAuthority() {
    assertNeverOverwritten(
        Manifests.merged(
            Manifests.secret(
                plane.cluster() + "-ca",
                Certificates.asData("tls", Certificates.issuer().authority("theirs"))),
            "{type: cluster.x-k8s.io/secret, metadata: {labels: {cluster.x-k8s.io/cluster-name: %s}}}"
                .formatted(plane.cluster())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"kubeconfig", "ca"})
  void eachSecretIsLabelledOwnedAndBroughtBack(String suffix) {
    String name = plane.cluster() + "-" + suffix;
    plane.create("{}").tenantStatus().run();
    String shape =
        """
        type: cluster.x-k8s.io/secret
        metadata:
          labels:
            cluster.x-k8s.io/cluster-name: %1$s
            kamaji.clastix.io/component: capi
            kamaji.clastix.io/secret: %2$s
            kamaji.clastix.io/cluster: %1$s
            kamaji.clastix.io/tcp: %3$s
        """
            .formatted(plane.cluster(), suffix, plane.name());
    assertControlled(SANDBOX.secrets.awaitHolding(name, shape));
    SecretData data = plane.secret(suffix);

    SANDBOX.secrets.delete(name);
    assertControlled(SANDBOX.secrets.awaitHolding(name, shape));

    SANDBOX.secrets.patch(name, "{data: null}");
    eventually(() -> assertThat(plane.secret(suffix)).isEqualTo(data));
  }

  @Test
  void bothSecretsFollowTheirSources() {
    FakeTenantStatus tenantStatus = plane.create("{}").tenantStatus().run();
    plane.awaitSucceeded(SECRETS);
    SecretData old = plane.secret("ca");

    tenantStatus.giveSecrets();

    plane.awaitAuthority(tenantStatus.tenant());
    plane.awaitKubeconfig(tenantStatus.tenant(), "admin.conf");
    assertThat(plane.secret("ca")).isNotEqualTo(old);
  }

  @Test
  void anAnnotationPicksTheKubeconfig() {
    String pick = "{metadata: {annotations: {kamaji.clastix.io/kubeconfig-secret-key: %s}}}";
    TestTenant tenant =
        plane.create("{network: {advertiseAddress: 192.0.2.8}}").tenantStatus().run().tenant();
    plane.awaitKubeconfig(tenant, "admin.svc");

    plane.patch(pick.formatted("admin.conf"));
    plane.awaitKubeconfig(tenant, "admin.conf");

    plane.patch(pick.formatted("admin.typo"));
    assertThat(plane.awaitWaiting(SECRETS, "KubeconfigKeyMissing")).contains("admin.typo");
    plane.awaitKubeconfig(tenant, "admin.conf");
  }

  private void assertNeverOverwritten(JsonNode manifest) {
    String name = Manifests.nameOf(manifest);
    JsonNode foreign = SANDBOX.secrets.create(manifest);

    plane.create("{}").tenantStatus().run();

    plane.await("{status: {readyReplicas: 1}}");
    assertThat(plane.awaitWaiting(SECRETS, "NameConflict")).contains(name);
    plane.await("{status: {ready: false, initialized: false}}");
    assertThat(SANDBOX.secrets.get(name)).isEqualTo(foreign);

    SANDBOX.secrets.delete(name);
    plane.await("{status: {ready: true}}");
  }

  private void assertControlled(JsonNode object) {
    assertThat(object.at("/metadata/ownerReferences"))
        .singleElement()
        .satisfies(
            owner -> {
              assertThat(owner.path("uid")).isEqualTo(plane.get().at("/metadata/uid"));
              assertThat(owner.path("controller").asBoolean()).isTrue();
            });
  }

  private static JsonNode someoneElses() {
    return Manifests.ownedBy(
        SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: owner-}}")), true);
  }
}
