package io.kamaji.model.capi;

import static io.kamaji.model.capi.ControlPlanes.OWNED;
import static io.kamaji.model.capi.ControlPlanes.cluster;
import static io.kamaji.model.capi.ControlPlanes.controlPlane;
import static io.kamaji.model.capi.ControlPlanes.edited;
import static io.kamaji.model.capi.ControlPlanes.made;
import static io.kamaji.model.capi.ControlPlanes.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.validation.SpecRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TenantPlanTest {
  private static final String RAN =
      "status: {kubernetesResources: {version: {version: v1.34.3, highestStarted: v1.34.3}}}";
  private static final String PROBED = "spec: {apiServer: {probes: {startup: {periodSeconds: 5}}}}";

  /** As Kamaji's provider leaves one: without the probes, which it drops. */
  private static final TenantControlPlane INHERITED =
      Manifests.resource(OWNED, "spec: {controlPlane: {service: {serviceType: LoadBalancer}}}");

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{encryption: {}, networkPolicy: {}}"})
  void aControlPlaneThatLeavesProtectionsOutDropsNone(String older) {
    TenantControlPlane live =
        made(
            controlPlane(
                "spec: {dataStoreDeletionPolicy: Retain, encryption: {enabled: true},"
                    + " networkPolicy: {enabled: true}, audit: {}}"));

    assertThat(plan(controlPlane("spec: " + older), live).patchFor(live)).isEmpty();
    assertThat(
            plan(controlPlane("spec: {encryption: {enabled: false}}"), live)
                .wanted()
                .getSpec()
                .forbidsEncryption())
        .isTrue();
  }

  @Test
  void aClustersOrderOfRangesCountsUntilItsTenantHasRun() {
    String networks = "{clusterNetwork: {services: {cidrBlocks: [%s, %s]}}}";
    Cluster sixFirst = ControlPlanes.cluster(networks.formatted("'fd00::/112'", "10.96.0.0/16"));
    Cluster fourFirst = ControlPlanes.cluster(networks.formatted("10.96.0.0/16", "'fd00::/112'"));
    String family = "metadata: {annotations: {kamaji.clastix.io/service-ip-family: %s}}";

    TenantControlPlane made =
        TenantPlan.of(new ControlPlaneEndpoints(controlPlane(), sixFirst, Optional.empty()))
            .wanted();
    TenantControlPlane later =
        TenantPlan.of(
                new ControlPlaneEndpoints(
                    controlPlane(family.formatted("IPv4")),
                    fourFirst,
                    Optional.of(ControlPlanes.edited(made, RAN, family.formatted("IPv6")))))
            .wanted();

    assertThat(List.of(made, later))
        .extracting(tenant -> SpecRules.validate(tenant).networks().serviceRanges())
        .containsOnly("fd00::/112,10.96.0.0/16");
  }

  @Test
  void nodePortsAreTheTenantsOwnUntilTheControlPlaneSetsThem() {
    TenantControlPlane byHand = made(controlPlane(), Manifests.spec(Mapping.NODE_PORTS, "false"));
    TenantControlPlane mapped =
        made(controlPlane("spec: {network: {allocateLoadBalancerNodePorts: false}}"));
    String pointer = "/spec/controlPlane/service/allocateLoadBalancerNodePorts";

    assertThat(plan(controlPlane(), byHand).patchFor(byHand)).isEmpty();
    assertThat(plan(controlPlane(), mapped).patchFor(mapped).at(pointer).isNull()).isTrue();
    assertThat(
            plan(controlPlane("spec: {network: {serviceType: ClusterIP}}"), byHand)
                .patchFor(byHand)
                .at(pointer)
                .isNull())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangeOfHeadlessIsHeldBack(boolean headless) {
    String spec =
        "spec: {network: {serviceType: ClusterIP, serviceAddress: 192.0.2.1, headless: %s}}";
    TenantControlPlane live = made(controlPlane(spec.formatted(headless ? "true" : "null")));

    TenantPlan plan = plan(controlPlane(spec.formatted(!headless)), live);

    assertThat(plan.wanted().getSpec().controlPlane().service().omitsClusterIp())
        .isEqualTo(headless);
    assertThat(plan.verdict().message()).contains("spec.network.headless cannot be changed");
  }

  @Test
  void anExternalIpThatWasGrantedOnTheTenantIsNotMoved() {
    String at = "spec: {replicas: %d, network: {serviceType: ClusterIP, serviceAddress: %s}}";
    TenantControlPlane live =
        made(
            controlPlane(at.formatted(1, "192.0.2.1")),
            "spec: {networkProfile: {allowAddressAsExternalIP: true}}");

    assertThatThrownBy(() -> plan(controlPlane(at.formatted(1, "192.0.2.2")), live))
        .hasMessageContainingAll("spec.network.serviceAddress", "allowAddressAsExternalIP");
    assertThat(plan(controlPlane(at.formatted(3, "192.0.2.1")), live).patchFor(live))
        .isEqualTo(Manifests.yaml("spec: {controlPlane: {deployment: {replicas: 3}}}"));
  }

  @Test
  void aControlPlaneCannotSendItsTenantBackToKamajisDefaults() {
    String with = "metadata: {annotations: {kamaji.clastix.io/use-defaults: '%s'}}";
    TenantControlPlane live = made(controlPlane(with.formatted(true)));

    assertThat(List.of(controlPlane(), controlPlane(with.formatted(false))))
        .allMatch(edit -> Annotations.isTrue(plan(edit, live).wanted(), Annotations.USE_DEFAULTS));
  }

  @Test
  void aTenantThatTheProviderCreatesNeverHasKamajisDefaults() {
    KamajiControlPlane controlPlane =
        controlPlane("metadata: {annotations: {kamaji.clastix.io/pods-restricted: 'false'}}");
    TenantControlPlane live =
        made(
            controlPlane,
            "metadata: {annotations: {kamaji.clastix.io/adopted: '2030-01-01T00:00:00Z'}}");

    assertThat(new Adoption(plan(controlPlane, live).wanted()).keepsKamajisDefaults()).isFalse();
    assertThat(
            Annotations.on(plan(controlPlane(), INHERITED).wanted(), Annotations.PODS_RESTRICTED))
        .isEmpty();
  }

  @Test
  void anEditedListOfCopiedAnnotationsRemovesNoneOfTheTenantsOwnRecords() {
    TenantControlPlane live = made(controlPlane("metadata: {annotations: {mine: y}}"));
    Map<String, String> annotations = live.getMetadata().getAnnotations();
    annotations.put(Egress.ANNOTATION, "true");
    annotations.put(
        Annotations.MAPPED,
        annotations
            .get(Annotations.MAPPED)
            .replace(
                "mine",
                String.join("\",\"", "mine", Annotations.PODS_RESTRICTED, Egress.ANNOTATION)));

    assertThat(plan(controlPlane(), live).wanted().getMetadata().getAnnotations())
        .containsOnlyKeys(Annotations.MAPPED, Annotations.PODS_RESTRICTED, Egress.ANNOTATION);
  }

  @Test
  void aSecondPassChangesNothing() {
    KamajiControlPlane controlPlane =
        controlPlane(
            "metadata: {labels: {a: b}}", "spec: {addons: {coreDNS: {}, konnectivity: {}}}");
    TenantControlPlane live =
        made(
            controlPlane,
            RAN,
            "spec: {dataStore: default, networkProfile: {serviceCidrs: [10.96.0.0/16]}}");

    assertThat(plan(controlPlane, live).patchFor(live)).isEmpty();
  }

  @Test
  void whatTheControlPlaneDropsGoesAndWhatOthersSetStays() {
    TenantControlPlane live =
        made(
            controlPlane(
                "metadata: {labels: {a: b}, annotations: {kamaji.clastix.io/paused: ''}}",
                "spec: {dataStoreName: store, addons: {kubeProxy: {}}, deployment:"
                    + " {serviceAccountName: other}, network: {loadBalancerConfig:"
                    + " {loadBalancerSourceRanges: [192.0.2.0/24]}}}"),
            "metadata: {labels: {theirs: x}, annotations: {theirs: x}}",
            "spec: {writePermissions: {blockUpdate: true}, controlPlane: {deployment:"
                + " {registrySettings: {tagSuffix: -fips}}}}");

    ObjectNode patch = plan(controlPlane(), live).patchFor(live);

    patch.withObject("/metadata/annotations").remove(Annotations.MAPPED);
    assertThat(patch)
        .isEqualTo(
            Manifests.yaml(
                """
                metadata: {labels: {a: null}, annotations: {kamaji.clastix.io/paused: null}}
                spec:
                  addons: {kubeProxy: null}
                  controlPlane: {deployment: {serviceAccountName: default}}
                  networkProfile: {loadBalancerSourceRanges: null}
                """));
  }

  @Test
  void theTenantsOwnRecordIsNotCopiedOver() {
    assertThat(
            made(controlPlane(
                    "metadata: {annotations: {kamaji.clastix.io/ca-fingerprint: x,"
                        + " cluster.x-k8s.io/paused: '',"
                        + " kubectl.kubernetes.io/last-applied-configuration: x, mine: y}}"))
                .getMetadata()
                .getAnnotations())
        .containsOnlyKeys("mine", Annotations.MAPPED, Annotations.PODS_RESTRICTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{}|172.31.0.10",
        "{addons: {coreDNS: {}}, network: {dnsServiceIPs: [172.31.0.2]}}|172.31.0.2",
        "{addons: {coreDNS: {dnsServiceIPs: [172.31.0.1]}}, network: {dnsServiceIPs:"
            + " [172.31.0.2]}}|172.31.0.1"
      })
  void theDnsAddressIsTheFirstThatIsGivenOrElseDerived(String spec, String address) {
    Cluster cluster = cluster("{clusterNetwork: {services: {cidrBlocks: [172.31.0.0/16]}}}");

    assertThat(
            TenantPlan.of(
                    new ControlPlaneEndpoints(
                        controlPlane("spec: " + spec), cluster, Optional.empty()))
                .wanted()
                .getSpec()
                .networkProfile()
                .dnsServiceIPs())
        .containsExactly(address);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.33.4", "1.36.0", "latest"})
  void aRefusedVersionIsHeldAndTheRestApplied(String version) {
    TenantControlPlane live = made(controlPlane(), RAN);

    TenantPlan plan = plan(controlPlane("spec: {replicas: 5, version: " + version + "}"), live);

    assertThat(plan.patchFor(live))
        .isEqualTo(Manifests.yaml("spec: {controlPlane: {deployment: {replicas: 5}}}"));
    assertThat(plan.held().orElseThrow().reason()).isEqualTo("VersionRefused");
    assertThat(plan.held().orElseThrow().message()).contains("spec.version", version, "1.34.3");
  }

  @Test
  void anImmutableFieldIsHeldAndTheRestApplied() {
    TenantControlPlane live = made(controlPlane());

    TenantPlan plan =
        TenantPlan.of(
            new ControlPlaneEndpoints(
                controlPlane("spec: {replicas: 5}"),
                cluster("{clusterNetwork: {serviceDomain: other.example}}"),
                Optional.of(live)));

    assertThat(plan.patchFor(live))
        .isEqualTo(Manifests.yaml("spec: {controlPlane: {deployment: {replicas: 5}}}"));
    assertThat(plan.held().orElseThrow().message())
        .contains("the Cluster's spec.clusterNetwork.serviceDomain", "cluster.local");
  }

  @Test
  void anInheritedSpecStaysUntilEitherSideChanges() {
    TenantControlPlane adopted = plan(controlPlane(PROBED), INHERITED).wanted();

    assertThat(adopted.getSpec()).isEqualTo(INHERITED.getSpec());
    assertThat(plan(controlPlane(PROBED), adopted).patchFor(adopted)).isEmpty();
    assertThat(
            List.of(
                plan(controlPlane(PROBED, "spec: {replicas: 3}"), adopted),
                plan(controlPlane(PROBED), edited(adopted, "metadata: {generation: 2}"))))
        .allSatisfy(
            plan ->
                assertThat(plan.wanted().getSpec().controlPlane().deployment().probes())
                    .isNotNull());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {replicas: 3}",
        "spec: {version: 1.34.4}",
        "status: {conditions: [{type: TenantControlPlaneCreated, status: 'False',"
            + " observedGeneration: 1}]}",
        "{metadata: {generation: 2}, status: {conditions: [{type: TenantControlPlaneCreated,"
            + " status: 'True', observedGeneration: 1}]}}"
      })
  void anEditMadeWhileNoProviderRanIsApplied(String edit) {
    assertThat(
            plan(controlPlane(PROBED, edit), INHERITED)
                .wanted()
                .getSpec()
                .controlPlane()
                .deployment()
                .probes())
        .isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{}|false|192.0.2.1",
        "{}|true|",
        "{requestServiceAddress: true}|true|192.0.2.1",
        "{requestServiceAddress: false}|false|",
        "{serviceType: ClusterIP}|false|",
        "{serviceAnnotations: {ips: '192.0.2.1,2001:db8::1'}}|false|",
        "{serviceAnnotations: {ips: 192.0.2.10}}|false|192.0.2.1"
      })
  void theAddressIsRequestedUnlessThatCouldDoHarm(
      String network, boolean inherited, String requested) {
    KamajiControlPlane controlPlane =
        controlPlane(
            "spec: {replicas: 1, network: {serviceAddress: 192.0.2.1}}",
            "spec: {network: " + network + "}");

    assertThat(
            plan(controlPlane, inherited ? INHERITED : made(controlPlane()))
                .wanted()
                .getSpec()
                .controlPlane()
                .service()
                .loadBalancerIP())
        .isEqualTo(requested);
  }

  @ParameterizedTest
  @CsvSource({"1, false", "2, true"})
  void aPassThatStopsEarlyDoesNotChangeWhetherASpecIsLeftAlone(int applied, boolean leftAlone) {
    String[] edits = {PROBED, "metadata: {generation: 2}"};
    KamajiControlPlane found =
        controlPlane(
            edits[0],
            edits[1],
            "status: {conditions: [{type: TenantControlPlaneCreated, status: 'True',"
                + " observedGeneration: "
                + applied
                + "}]}");
    ControlPlaneStatus ours =
        new ControlPlaneReport(
                found,
                Map.of(Step.TenantControlPlaneCreated, Verdict.no("RequestFailed", "")),
                Optional.empty(),
                Manifests.NOW)
            .status();

    TenantSpec spec =
        plan(controlPlane(edits[0], edits[1], "status: " + Json.write(ours)), INHERITED)
            .wanted()
            .getSpec();

    assertThat(spec.equals(INHERITED.getSpec())).isEqualTo(leftAlone);
  }

  @Test
  void aSchemaThatTheDataIsNotInIsHeldAndTheRestApplied() {
    TenantControlPlane live =
        made(
            controlPlane(),
            "status: {storage: {dataStoreName: default, setup: {schema: held, user: u}}}");

    TenantPlan plan =
        plan(controlPlane("spec: {dataStoreName: other, dataStoreSchema: other}"), live);

    assertThat(plan.patchFor(live)).isEqualTo(Manifests.yaml("spec: {dataStore: other}"));
    assertThat(plan.verdict().message()).contains("spec.dataStoreSchema", "held");
  }

  @Test
  void aRemoteTenantIsOnlyThatOfTheControlPlaneThatMadeIt() {
    String remote =
        "spec: {deployment: {externalClusterReference: {kubeconfigSecretName: s,"
            + " kubeconfigSecretKey: k, deploymentNamespace: far}}}";
    String named =
        "metadata: {uid: other, annotations: {kamaji.clastix.io/remote-name: kcp-kcp-uid}}";
    TenantControlPlane tenant = made(controlPlane(remote));

    assertThat(tenant.getMetadata().getName()).isEqualTo("kcp-kcp-uid");
    assertThat(tenant.getMetadata().getOwnerReferences()).isEmpty();
    assertThat(new TenantLink(controlPlane(remote, named)).owns(tenant))
        .as("after a move")
        .isTrue();
    assertThat(
            new TenantLink(controlPlane(remote, named, "metadata: {namespace: other}"))
                .owns(tenant))
        .isFalse();
    assertThat(
            new TenantLink(controlPlane(remote, named))
                .owns(edited(tenant, "metadata: {annotations: null}")))
        .isFalse();
  }
}
