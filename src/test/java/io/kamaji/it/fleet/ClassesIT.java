package io.kamaji.it.fleet;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.tenant.Addons;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.RightsWebhooks;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClassesIT {
  private static final String OWN_KINDS =
      "{apiGroups: [kamaji.clastix.io], resources: ['*'], verbs: ['*']}";
  private static final String DEFAULT =
      "{metadata: {annotations: {kamaji.clastix.io/is-default-class: %s}}}";

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withClusterApi();

  private final String name = TestHost.uniqueName("fleet");

  @BeforeAll
  static void addTheChartsWebhooks() {
    RightsWebhooks.register(SANDBOX);
  }

  @Test
  void aUserWithFewRightsGetsWhatTheClassGrantsAndTheSpecStaysAsWritten() {
    addClass(
        "{template: {encryption: {enabled: true}, audit: {}, controlPlane: {deployment: {replicas:"
            + " 3, priorityClassName: high}}}}");
    Resources asUser = Requester.with(SANDBOX, "[" + OWN_KINDS + "]").on(SANDBOX.tenants);

    assertThat(asUser.create(lean("{className: %s}".formatted(name))).path("spec").has("dataStore"))
        .isFalse();
    TestTenant tenant = new TestTenant(SANDBOX, name);
    tenant.awaitSettled();

    JsonNode deployment =
        SANDBOX.deployments.awaitHolding(
            name, "{spec: {replicas: 3, template: {spec: {priorityClassName: high}}}}");
    assertThat(deployment.toString())
        .contains("--encryption-provider-config", "--audit-policy-file");
    assertThat(tenant.get().path("spec").toString())
        .doesNotContain("encryption", "audit", "high", "serviceType");
    assertThat(
            Manifests.yaml(SANDBOX.plugin("status", name, "-oyaml").text())
                .at("/tenantClass/spec/encryption/enabled")
                .asBoolean())
        .isTrue();
    assertThat(
            asUser
                .tryPatch(
                    name,
                    Manifests.yaml(
                        "{spec: {controlPlane: {deployment: {priorityClassName: higher}}}}"))
                .refusal())
        .contains("priorityClassName");
    assertThat(
            asUser
                .tryPatch(
                    name,
                    Manifests.yaml(
                        "{spec: {className: '', controlPlane: {service: {serviceType:"
                            + " ClusterIP}}}}"))
                .refusal())
        .contains("encryption.enabled cannot be left out");

    asUser.patch(name, "{spec: {controlPlane: {deployment: {replicas: 1}}}}");
    SANDBOX.deployments.awaitHolding(name, "{spec: {replicas: 1}}");
  }

  @Test
  void theDefaultClassBindsOnlyNewTenants() {
    TestTenant earlier = SANDBOX.settledTenant(name + "-earlier");
    addClass("{}");
    SANDBOX.classes.patch(name, DEFAULT.formatted("'true'"));
    try {
      assertThat(classGivenTo(lean("{}"))).isEqualTo(name);
      assertThat(classGivenTo(Manifests.tenant(name, "{className: ''}"))).isEmpty();
      earlier.patch("{spec: {controlPlane: {deployment: {replicas: 2}}}}");
      JsonNode backup = Manifests.backupOf(earlier.get());
      earlier.patch(TestTenant.PAUSE);
      SANDBOX.tenants.erase(earlier.name());
      assertThat(classGivenTo(backup)).isEmpty();

      TestControlPlane plane = TestControlPlane.in(SANDBOX).create("{network: null}");
      plane.tenant().awaitSettled();
      TestControlPlane.awaitEarlierPasses(SANDBOX);
      assertThat(plane.tenant().get().at("/spec/controlPlane/service").has("serviceType"))
          .isFalse();
      SANDBOX.services.awaitHolding(plane.name(), "{spec: {type: ClusterIP}}");
    } finally {
      SANDBOX.classes.patch(name, DEFAULT.formatted("null"));
    }
  }

  @Test
  void aTenantWaitsForItsClassWhichThenCannotBeDeleted() {
    TestTenant tenant = SANDBOX.create(lean("{className: %s}".formatted(name)));
    assertThat(tenant.awaitWaiting("WaitingForClass")).contains(name);
    assertThat(tenant.secrets()).isEmpty();

    addClass("{}");
    tenant.awaitSettled();
    Http.Answer deletion =
        SANDBOX
            .server
            .http()
            .send("DELETE", SANDBOX.classes.path() + "/" + name, "application/json", "");
    assertThat(deletion.refusal()).contains("tenants have this class");

    SANDBOX.tenants.delete(name);
    SANDBOX.tenants.awaitGone(name);
    eventually(() -> SANDBOX.classes.delete(name));
    SANDBOX.classes.awaitGone(name);
  }

  @Test
  void aClassIsOnlyForTheNamespacesThatItNames() {
    addClass("{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}}");

    assertThat(SANDBOX.tenants.tryCreate(lean("{className: %s}".formatted(name))).refusal())
        .contains("spec.className", "does not match namespace");
    assertThat(
            SANDBOX
                .classes
                .tryPatch(name, Manifests.yaml("{spec: {rollout: {timeout: soon}}}"))
                .refusal())
        .contains("spec.rollout.timeout");
  }

  @Test
  void aControlPlanePassesItsClassOnAndKeepsItsVersion() {
    addClass("{template: {encryption: {enabled: true}, patchReleases: [v1.33.9]}}");

    TestControlPlane plane =
        TestControlPlane.in(SANDBOX).create("{className: %s, network: null}".formatted(name));
    plane.tenant().awaitSettled();

    assertThat(SANDBOX.deployments.get(plane.name()).toString())
        .contains("--encryption-provider-config", "kube-apiserver:v1.33.4");
    JsonNode service = SANDBOX.services.awaitHolding(plane.name(), "{spec: {type: ClusterIP}}");
    plane.await(
        "{spec: {controlPlaneEndpoint: {host: %s}}}".formatted(service.at("/spec/clusterIP")));
    assertThat(
            SANDBOX
                .tenants
                .tryPatch(
                    plane.name(),
                    Manifests.yaml("{spec: {kubernetes: {followPatchRelease: true}}}"))
                .refusal())
        .contains("Cluster API sets the version");
  }

  @Test
  void theListIsFilteredByClassStoreVersionAndState() {
    addClass("{}");
    SANDBOX.create(lean("{className: %s}".formatted(name))).awaitSettled();
    TestTenant other = SANDBOX.settledTenant(name + "-other");

    assertThat(
            SANDBOX
                .plugin(
                    "list",
                    "--class=" + name,
                    "--datastore=default",
                    "--state=Ready,NotReady",
                    "--kubernetes-version=1.33")
                .text())
        .contains(name)
        .doesNotContain(other.name());
    for (String filter :
        List.of("--datastore=none", "--state=Migrating", "--kubernetes-version=1.3")) {
      assertThat(SANDBOX.plugin("list", filter).text()).as(filter).isEmpty();
    }
    eventually(
        () -> {
          JsonNode status = Resources.DATASTORES.get(Sandbox.DEFAULT_STORE).path("status");
          assertThat(status.at("/summary/tenants").asInt())
              .isPositive()
              .isEqualTo(status.path("usedBy").size());
        });
  }

  @Test
  void anAddonNeedsTheRightToReadItsSource() {
    CommandResult policy = Helm.template(Helm.CHART, "--show-only=templates/addon-rights.yaml");
    Resources asUser =
        Requester.with(
                SANDBOX,
                "[%s, {apiGroups: [''], resources: [secrets], resourceNames: [mine], verbs: [get]}]"
                    .formatted(OWN_KINDS))
            .on(SANDBOX.tenants);
    Function<String, JsonNode> ending =
        last ->
            Manifests.tenant(
                name,
                IntStream.range(1, Addons.MOST_MANIFESTS)
                    .mapToObj("{name: a%d, secret: mine}, "::formatted)
                    .collect(Collectors.joining("", "{addons: {manifests: [", last + "]}}")));
    ApiServer.kubectl(policy.text(), "apply", "--filename=-").text();
    try {
      eventually(
          () ->
              assertThat(asUser.tryCreate(ending.apply("{name: z, secret: theirs}")).refusal())
                  .contains("the right to get Secret theirs"));
      assertThat(asUser.tryCreate(ending.apply("{name: z, configMap: mine}")).refusal())
          .contains("the right to get ConfigMap mine");
      asUser.tryCreate(ending.apply("{name: z, secret: mine}")).accepted();
      SANDBOX.create(ending.apply("{name: z, secret: theirs}"));
      asUser.patch(name, "{spec: {controlPlane: {deployment: {replicas: 2}}}}");
      addClass(
          "{template: {addons: {manifests: [{name: a, configMap: a, namespace: fleet}, {name: b,"
              + " secret: b}]}}}");
    } finally {
      ApiServer.kubectl(policy.text(), "delete", "--filename=-").text();
    }
  }

  @Test
  void thePodMonitorComesWithItsKindAndGoesWithTheSwitch() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(name, "{metrics: {enabled: true, labels: {release: stack}}}"));
    SANDBOX.tenants.awaitCondition(name, "MetricsExposed", "NoPodMonitors");
    Resources monitors = SANDBOX.in("/apis/monitoring.coreos.com/v1", "podmonitors");

    StandInCrds.installPodMonitors();
    try {
      monitors.awaitHolding(name, "{metadata: {labels: {release: stack}}}");
      tenant.patch("{spec: {metrics: null}}");
      monitors.awaitGone(name);
      SANDBOX.secrets.awaitGone(name + "-metrics-certificate");
    } finally {
      Crds.remove("podmonitors.monitoring.coreos.com");
    }
  }

  private void addClass(String spec) {
    SANDBOX.classes.create(Manifests.tenantClass(name, spec));
  }

  private JsonNode lean(String spec) {
    return Manifests.merged(
        Manifests.tenant(name, spec), "{spec: {controlPlane: null, networkProfile: null}}");
  }

  private static String classGivenTo(JsonNode manifest) {
    return SANDBOX.tenants.tryCreate(manifest).accepted().at("/spec/className").asText();
  }
}
