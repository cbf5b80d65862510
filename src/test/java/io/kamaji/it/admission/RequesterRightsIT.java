package io.kamaji.it.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.capi.ControlPlaneWebhook;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.RightsWebhooks;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.TestTenant;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The operator makes nothing for a user that they could not have made, beyond a plain tenant. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RequesterRightsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withClusterApi();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);
  private static final Resources templates =
      sandbox.in("/apis/controlplane.cluster.x-k8s.io/v1alpha2", "kamajicontrolplanetemplates");
  private static final Resources policies =
      sandbox.in("/apis/networking.k8s.io/v1", "networkpolicies");

  /** With wildcards, which must not pass for an exemption. */
  private static final String OUR_KINDS =
      "{apiGroups: [kamaji.clastix.io, controlplane.cluster.x-k8s.io], resources: ['*'], verbs:"
          + " ['*']}";

  private static final String DEPLOYMENTS =
      "{apiGroups: [apps], resources: [deployments], verbs: [create]}";
  private static final String READ_SECRETS =
      "{apiGroups: [''], resources: [secrets], verbs: [get]}";
  private static final String DISK = "[{name: disk, hostPath: {path: /}}]";
  private static final String SHELL =
      "[{name: shell, image: busybox, volumeMounts: [{name: disk, mountPath: /host}]}]";
  private static final String TENANT_WITH_DISK =
      "{controlPlane: {deployment: {additionalContainers: %s, additionalVolumes: %s}}}"
          .formatted(SHELL, DISK);
  private static final String CONTROL_PLANE_WITH_DISK =
      "{deployment: {extraContainers: %s, extraVolumes: %s}}".formatted(SHELL, DISK);
  private static final int WITHOUT_THE_OPERATOR = Integer.MAX_VALUE - 1;

  private static Requester user;
  private static Requester deployer;

  @BeforeAll
  static void register() {
    RightsWebhooks.register(sandbox);
    user = requester();
    deployer = requester(DEPLOYMENTS);
  }

  @Test
  void aPlainTenantNeedsNoOtherRight() {
    user.on(sandbox.tenants)
        .tryCreate(
            Manifests.tenant(
                "plain",
                """
                {controlPlane: {service: {serviceType: NodePort},
                                deployment: {resources: {apiServer: {limits: {memory: 1Gi}}}}},
                 networkProfile: {address: 192.0.2.9, port: 30443, certSANs: [a.example]},
                 addons: {coreDNS: {}, kubeProxy: {}, konnectivity: {}}, audit: {}}
                """))
        .accepted();
    user.on(sandbox.controlPlanes)
        .tryCreate(
            controlPlane(
                """
                {network: {serviceType: LoadBalancer, serviceAddress: 192.0.2.9},
                 controllerManager: {extraArgs: [--cloud-provider=external]}, addons: {konnectivity: {}}}
                """))
        .accepted();
    user.on(templates).tryCreate(template("{addons: {konnectivity: {}}}")).accepted();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps | deployments | controlPlane.deployment.additionalVolumes | {controlPlane: {deployment: {additionalVolumes: [{name: disk, hostPath: {path: /}}]}}}
          apps | deployments | addons.konnectivity.server.image | {addons: {konnectivity: {server: {port: 8132, image: a.example/mine}}}}
          ''   | services | networkProfile.allowAddressAsExternalIP | {networkProfile: {address: 192.0.2.9, allowAddressAsExternalIP: true}}
          networking.k8s.io | ingresses | controlPlane.ingress | {controlPlane: {ingress: {hostname: bank.example}}}
          networking.k8s.io | networkpolicies | networkPolicy.enabled | {networkPolicy: {enabled: false}}
          """)
  void aTenantsFieldNeedsTheRightToCreateItsObject(
      String group, String resource, String field, String spec) {
    JsonNode tenant = Manifests.tenant("wish", spec);

    assertThat(user.on(sandbox.tenants).tryCreate(tenant).refusal())
        .contains("spec." + field, "create " + resource);
    requester(toCreate(group, resource)).on(sandbox.tenants).tryCreate(tenant).accepted();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps | deployments | registry | {registry: a.example}
          apps | deployments | deployment.serviceAccountName | {deployment: {serviceAccountName: admin}}
          ''   | services | network.serviceAnnotations | {network: {serviceAnnotations: {a: b}}}
          gateway.networking.k8s.io | tlsroutes | network.gateway | {network: {gateway: {hostname: bank.example, name: a, namespace: b}}}
          """)
  void aControlPlanesOrATemplatesFieldNeedsTheSameRight(
      String group, String resource, String field, String spec) {
    Requester entitled = requester(toCreate(group, resource));
    Resources oldVersion =
        sandbox.in("/apis/controlplane.cluster.x-k8s.io/v1alpha1", "kamajicontrolplanes");

    assertThat(user.on(sandbox.controlPlanes).tryCreate(controlPlane(spec)).refusal())
        .contains("spec." + field, "create " + resource);
    assertThat(
            user.on(oldVersion).tryCreate(Manifests.controlPlane("v1alpha1", "a", spec)).refusal())
        .contains("spec." + field);
    assertThat(user.on(templates).tryCreate(template(spec)).refusal())
        .contains("spec.template.spec." + field);
    entitled.on(sandbox.controlPlanes).tryCreate(controlPlane(spec)).accepted();
    entitled.on(templates).tryCreate(template(spec)).accepted();
  }

  @Test
  void aLesserUserEditsScalesAndDeletesWhatAnotherSetUp() {
    Resources own = user.on(sandbox.tenants);
    deployer.on(sandbox.tenants).create(Manifests.tenant("shared", TENANT_WITH_DISK));
    new TestTenant(sandbox, "shared").awaitSettled();
    JsonNode otherImage =
        Manifests.yaml(
            "{spec: %s}".formatted(TENANT_WITH_DISK.replace("busybox", "a.example/mine")));

    own.patch("shared", "{spec: {kubernetes: {version: v1.33.5}}}");
    own.patch("shared/scale", "{spec: {replicas: 0}}");
    assertThat(own.tryPatch("shared", otherImage).refusal()).contains("additionalContainers");

    sandbox.tenants.patch(
        "shared", "[{op: add, path: /metadata/finalizers/-, value: example.com/hold}]");
    own.delete("shared");
    assertThat(own.tryPatch("shared", otherImage).refusal()).contains("additionalContainers");
    own.erase("shared");
    own.awaitGone("shared");
  }

  /** Kamaji's pods run as root. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{annotations: {kamaji.clastix.io/adopted: '2020-01-01T00:00:00Z'}}",
        "{finalizers: [finalizer.kamaji.clastix.io]}"
      })
  void aNewTenantCannotPoseAsOneThatKamajiMade(String metadata) {
    JsonNode tenant = Manifests.merged(Manifests.tenant("old"), "{metadata: " + metadata + "}");

    assertThat(user.on(sandbox.tenants).tryCreate(tenant).refusal())
        .contains(Annotations.USE_DEFAULTS, "create deployments");
    deployer.on(sandbox.tenants).tryCreate(tenant).accepted();
  }

  @Test
  void aRunningTenantCannotPoseAsOneThatKamajiMade() {
    String name = sandbox.settledTenant("running").name();
    JsonNode adopted =
        Manifests.yaml(
            "{metadata: {annotations: {kamaji.clastix.io/adopted: '2020-01-01T00:00:00Z'}}}");

    assertThat(user.on(sandbox.tenants).tryPatch(name, adopted).refusal())
        .contains("create deployments");
    deployer.on(sandbox.tenants).tryPatch(name, adopted).accepted();
  }

  @Test
  void secretsThatLookLikeKamajisBringItsDefaultsOnlyToOneWhoMayDeploy() {
    String createSecrets = toCreate("", "secrets");

    assertThat(podsOverKamajisSecrets("forger", requester(createSecrets)))
        .contains("runAsNonRoot", "NodeRestriction");
    assertThat(podsOverKamajisSecrets("heir", requester(createSecrets, DEPLOYMENTS)))
        .doesNotContain("runAsNonRoot");
  }

  /** The operator takes a tenant's store and schema, and a restore's progress, from status. */
  @Test
  void aNamespacesWildcardDoesNotWriteStatus() {
    String status = sandbox.settledTenant("placed").name() + "/status";
    JsonNode moved = Manifests.yaml("{status: {storage: {dataStoreName: closed}}}");
    Requester owner = requester("{apiGroups: ['*'], resources: ['*'], verbs: ['*']}");
    String restore = order(owner, "forged", "backup: absent") + "/status";
    JsonNode done = Manifests.yaml("{status: {phase: Completed}}");

    assertThat(owner.on(sandbox.tenants).tryPatch(status, moved).refusal())
        .contains("status: only");
    assertThat(owner.on(backupFixture.restores).tryPatch(restore, done).refusal())
        .contains("status: only");
    sandbox.tenants.tryPatch(status, moved).accepted();
    owner.on(sandbox.tenants).patch("placed/scale", "{spec: {replicas: 0}}");
  }

  @Test
  void aNewTenantCannotPoseAsOneThatHasRunWithoutEgressRules() {
    String hasRun =
        "{metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.33.4}}}";
    user.on(sandbox.tenants)
        .create(
            Manifests.merged(
                Manifests.merged(Manifests.tenant("fenced"), hasRun), TestTenant.PAUSE));
    user.on(sandbox.tenants)
        .patch(
            "fenced",
            "{metadata: {annotations: {%s: null, %s: null}}}"
                .formatted(Egress.ANNOTATION, Annotations.PAUSED));
    requester(toCreate("networking.k8s.io", "networkpolicies"))
        .on(sandbox.tenants)
        .create(Manifests.merged(Manifests.tenant("moved"), hasRun));

    policies.awaitHolding("fenced", "{spec: {policyTypes: [Ingress, Egress]}}");
    policies.awaitHolding("moved", "{spec: {policyTypes: [Ingress]}}");
    assertThat(
            user.on(sandbox.controlPlanes)
                .tryCreate(controlPlane("{}"))
                .accepted()
                .at("/metadata/annotations")
                .has(Egress.ANNOTATION))
        .isTrue();
  }

  @Test
  void anotherClustersKubeconfigIsForThoseWhoMayReadIt() {
    String remote =
        "{deployment: {externalClusterReference: {kubeconfigSecretName: hosting,"
            + " kubeconfigSecretKey: value, deploymentNamespace: a, %s}}}";
    JsonNode here = controlPlane(remote.formatted(""));
    JsonNode elsewhere = controlPlane(remote.formatted("kubeconfigSecretNamespace: kube-system"));
    Requester reader =
        requester(
            "{apiGroups: [''], resources: [secrets], resourceNames: [hosting], verbs: [get]}");

    assertThat(user.on(sandbox.controlPlanes).tryCreate(here).refusal())
        .contains("externalClusterReference", "Secret");
    assertThat(user.on(templates).tryCreate(template(remote.formatted(""))).refusal())
        .contains("externalClusterReference");
    assertThat(reader.on(sandbox.controlPlanes).tryCreate(elsewhere).refusal())
        .contains("externalClusterReference");
    String name = Manifests.nameOf(reader.on(sandbox.controlPlanes).create(here));
    user.on(sandbox.controlPlanes).patch(name, "{spec: {version: v1.33.5}}");
    assertThat(
            deployer
                .on(sandbox.controlPlanes)
                .tryPatch(name, Manifests.yaml("{spec: " + CONTROL_PLANE_WITH_DISK + "}"))
                .refusal())
        .contains("extraContainers", "Secret");
  }

  @Test
  void theProviderAndClusterApisManagerAreExempt() {
    Requester provider = Requester.with(sandbox, rulesOf(components(), "kamaji-provider-role"));
    provider.on(sandbox.tenants).tryCreate(Manifests.tenant("a", TENANT_WITH_DISK)).accepted();

    for (String install :
        List.of(components(), Helm.template(Helm.CHART, "--set=clusterApi.enabled=false").text())) {
      String[] aggregated =
          roles(install)
              .filter(
                  role -> role.at("/metadata/labels").has("cluster.x-k8s.io/aggregate-to-manager"))
              .flatMap(role -> role.path("rules").valueStream())
              .map(JsonNode::toString)
              .toArray(String[]::new);
      requester(aggregated)
          .on(sandbox.controlPlanes)
          .tryCreate(controlPlane(CONTROL_PLANE_WITH_DISK))
          .accepted();
    }
  }

  @Test
  void anArchivesSpecNeedsTheRightsOfWhoeverRestoresIt() {
    JsonNode backup = backupFixture.backUp(restoreFixture.tenant().tenant().name());
    String plain = "backup: " + Manifests.nameOf(backup);
    String homemade =
        restoreFixture.archiveWith(backup, "{spec: " + TENANT_WITH_DISK + "}", List.of());
    Requester restorer = requester(READ_SECRETS);

    String refused = order(restorer, "refused", homemade);
    restorer.on(backupFixture.restores).patch(refused, "{metadata: {annotations: null}}");
    RestoreFixture.assertRefused(
        backupFixture.finish("refused", refused), "additionalContainers", "create deployments");
    assertThat(sandbox.tenants.exists("refused")).isFalse();
    assertThat(backupFixture.restores.get(refused).at("/metadata/annotations")).isNotEmpty();

    RestoreFixture.completed(backupFixture.finish("copy", order(restorer, "copy", plain)));
    RestoreFixture.completed(
        backupFixture.finish(
            "granted", order(requester(READ_SECRETS, DEPLOYMENTS), "granted", homemade)));
    assertThat(sandbox.deployments.get("granted").toString()).contains("hostPath");
  }

  @Test
  void anArchiveBringsNeitherKamajisDefaultsNorAnOpenNetwork() {
    String archive =
        restoreFixture.archiveWith(
            backupFixture.backUp(restoreFixture.tenant().tenant().name()),
            "{annotations: {kamaji.clastix.io/adopted: '2020-01-01T00:00:00Z', %s: null}}"
                .formatted(Egress.ANNOTATION),
            List.of());

    RestoreFixture.completed(
        backupFixture.finish("posing", order(requester(READ_SECRETS), "posing", archive)));

    assertThat(sandbox.tenants.get("posing").at("/metadata/annotations").has(Annotations.ADOPTED))
        .isFalse();
    assertThat(sandbox.deployments.get("posing").toString()).contains("runAsNonRoot");
    policies.awaitHolding("posing", "{spec: {policyTypes: [Ingress, Egress]}}");
  }

  @Test
  @Order(WITHOUT_THE_OPERATOR)
  void nothingSlipsInWhileTheOperatorIsDown() {
    // The label keeps the tests' other webhooks away, which unlike the chart's see every edit.
    JsonNode earlier =
        Manifests.merged(Manifests.tenant("earlier", "{dataStore: default}"), Webhooks.UNCHECKED);
    sandbox.create(earlier).awaitSettled();
    Resources own = user.on(sandbox.tenants);
    Requester restorer = requester(READ_SECRETS);
    sandbox.operator().close();

    assertUnanswered(user.on(templates).tryCreate(template(CONTROL_PLANE_WITH_DISK)));
    assertUnanswered(
        user.on(sandbox.controlPlanes).tryCreate(controlPlane(CONTROL_PLANE_WITH_DISK)));
    assertUnanswered(restorer.on(backupFixture.restores).tryCreate(restore("a", "backup: a")));
    templates.tryCreate(template(CONTROL_PLANE_WITH_DISK)).accepted();
    backupFixture.restores.tryCreate(restore("a", "backup: a")).accepted();
    assertUnanswered(own.tryPatch("earlier", Manifests.yaml("{spec: " + TENANT_WITH_DISK + "}")));
    own.patch("earlier", TestTenant.PAUSE);
    own.patch("earlier/scale", "{spec: {replicas: 0}}");
    own.erase("earlier");
  }

  @Test
  @Order(WITHOUT_THE_OPERATOR + 1)
  void nothingSlipsInWhileTheSeparateProviderIsDown() {
    sandbox.clear();
    String configuration = "kamaji-control-plane-provider";
    JsonNode withDisk = controlPlane(CONTROL_PLANE_WITH_DISK);
    try (OperatorProcess provider = sandbox.startProvider("--leader-elect=false")) {
      ControlPlaneWebhook.registerProvider(provider, sandbox);
      Webhooks.configurations("validating")
          .patch(configuration, "[{op: replace, path: /webhooks/0/failurePolicy, value: Ignore}]");
      RightsWebhooks.add(sandbox, "validating", configuration, components(), provider.webhook);
      assertThat(user.on(sandbox.controlPlanes).tryCreate(withDisk).refusal())
          .contains("create deployments");
      deployer.on(sandbox.controlPlanes).tryCreate(withDisk).accepted();
    }

    assertUnanswered(user.on(sandbox.controlPlanes).tryCreate(withDisk));
    sandbox.controlPlanes.tryCreate(withDisk).accepted();
  }

  /** The author also tries to remove whatever admission has put on the tenant. */
  private static String podsOverKamajisSecrets(String name, Requester author) {
    author
        .on(sandbox.secrets)
        .create(
            Manifests.yaml(
                """
                metadata:
                  name: %1$s-datastore-config
                  labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: %1$s, kamaji.clastix.io/component: datastore-config}
                stringData: {DB_CONNECTION_STRING: a, DB_SCHEMA: %1$s, DB_USER: %1$s}
                """
                    .formatted(name)));
    Resources own = author.on(sandbox.tenants);
    own.create(Manifests.merged(Manifests.tenant(name), TestTenant.PAUSE));
    own.patch(name, "{metadata: {annotations: null}}");
    own.awaitCondition(name, "Ready", "DataMissing");
    own.patch(name, "{metadata: {annotations: {%s: 'true'}}}".formatted(Annotations.START_EMPTY));
    new TestTenant(sandbox, name).awaitSettled();
    return sandbox.deployments.get(name).path("spec").toString();
  }

  private static void assertUnanswered(Http.Answer answer) {
    assertThat(answer.isSuccess()).isFalse();
    assertThat(answer.body()).contains("failed calling webhook", ".rights.kamaji.clastix.io");
  }

  private static Requester requester(String... furtherRules) {
    return Requester.with(
        sandbox, Stream.concat(Stream.of(OUR_KINDS), Stream.of(furtherRules)).toList().toString());
  }

  private static String toCreate(String group, String resource) {
    return "{apiGroups: ['%s'], resources: [%s], verbs: [create]}".formatted(group, resource);
  }

  private static JsonNode controlPlane(String spec) {
    return Manifests.controlPlane("v1alpha2", TestHost.uniqueName("wish"), spec);
  }

  private static JsonNode template(String spec) {
    return Manifests.yaml(
        """
        {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlaneTemplate,
         metadata: {name: wish}, spec: {template: {spec: %s}}}
        """
            .formatted(spec));
  }

  private static JsonNode restore(String tenant, String archive) {
    return BackupFixture.manifest(
        "TenantRestore", tenant, "{tenant: %s, %s}".formatted(tenant, archive));
  }

  private static String order(Requester author, String tenant, String archive) {
    return Manifests.nameOf(author.on(backupFixture.restores).create(restore(tenant, archive)));
  }

  /** What clusterctl installs, but for the CRDs. */
  private static String components() {
    Path chart = Helm.fetched(Helm.CHART);
    TestHost.unchecked(
        () ->
            Files.copy(
                Path.of("deploy/clusterctl/components.yaml"),
                chart.resolve("templates/components.yaml")));
    return Helm.template(chart, "--show-only=templates/components.yaml").text();
  }

  private static Stream<JsonNode> roles(String manifests) {
    return Stream.of(manifests.split("(?m)^---$", -1))
        .filter(document -> document.contains("\nkind: ClusterRole\n"))
        .map(Manifests::yaml);
  }

  private static String rulesOf(String manifests, String name) {
    return roles(manifests)
        .filter(role -> Manifests.nameOf(role).equals(name))
        .findFirst()
        .orElseThrow()
        .path("rules")
        .toString();
  }
}
