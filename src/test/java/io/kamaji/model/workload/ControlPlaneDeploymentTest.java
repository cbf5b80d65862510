package io.kamaji.model.workload;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static io.kamaji.model.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Sysctl;
import io.fabric8.kubernetes.api.model.Volume;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ControlPlaneDeploymentTest {
  private static final PodInputs INPUTS =
      new PodInputs(
          "192.0.2.1",
          new StoreWiring(
              "default",
              DataStoreSpec.Kind.etcd,
              List.of(new HostPort("a", 2379), new HostPort("2001:db8::1", 2379)),
              "s",
              List.of(),
              ""),
          Map.of());

  private static PodSpec pod(String deployment) {
    return ControlPlaneDeployment.of(tenant(spec("controlPlane.deployment", deployment)), INPUTS)
        .getSpec()
        .getTemplate()
        .getSpec();
  }

  private static Container container(PodSpec pod, String name) {
    return pod.getContainers().stream()
        .filter(container -> container.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theApiServerIsWiredToItsOwnPrefix() {
    Container api = container(pod("{}"), "kube-apiserver");

    assertThat(api.getImage()).isEqualTo("registry.k8s.io/kube-apiserver:v1.34.3");
    assertThat(api.getArgs())
        .isSorted()
        .contains(
            "--etcd-prefix=/s",
            "--etcd-servers=https://a:2379,https://[2001:db8::1]:2379",
            "--etcd-compaction-interval=0",
            "--advertise-address=192.0.2.1");
  }

  @Test
  void extraFlagsWinOnlyWhereTheyMay() {
    PodSpec pod =
        pod(
            """
            {extraArgs: {
              apiServer: [--etcd-prefix=/b, --etcd_servers=x, --service-account-issuer=a, --service-account-issuer=b, --authorization-config=/c],
              controllerManager: [--leader-elect=false], scheduler: [--leader-elect=false, --v=2]}}
            """);

    assertThat(container(pod, "kube-apiserver").getArgs())
        .endsWith(
            "--service-account-issuer=a", "--service-account-issuer=b", "--authorization-config=/c")
        .doesNotContain(
            "--etcd-prefix=/b",
            "--etcd_servers=x",
            "--authorization-mode=Node,RBAC",
            "--service-account-issuer=https://kubernetes.default.svc.cluster.local");
    assertThat(container(pod, "kube-controller-manager").getArgs())
        .contains("--leader-elect=false")
        .doesNotContain("--leader-elect=true");
    assertThat(container(pod, "kube-scheduler").getArgs())
        .contains("--leader-elect=true", "--v=2")
        .doesNotContain("--leader-elect=false");
  }

  @Test
  void onlyTheControllerManagerSeesTheCaKey() {
    PodSpec pod = pod("{}");
    Set<String> volumes =
        pod.getVolumes().stream()
            .filter(
                volume ->
                    Json.write(volume).contains("ca.key")
                        || (volume.getSecret() != null
                            && volume.getSecret().getSecretName().equals("alpha-ca")))
            .map(Volume::getName)
            .collect(Collectors.toSet());

    assertThat(pod.getContainers())
        .filteredOn(
            container ->
                container.getVolumeMounts().stream()
                    .anyMatch(mount -> volumes.contains(mount.getName())))
        .extracting(Container::getName)
        .containsExactly("kube-controller-manager");
  }

  @Test
  void probesAreQuickToPassSlowToKillAndOverriddenFieldByField() {
    assertThat(pod("{}").getContainers())
        .hasSize(3)
        .allSatisfy(
            container -> {
              assertThat(List.of(container.getStartupProbe(), container.getReadinessProbe()))
                  .extracting(Probe::getPeriodSeconds)
                  .containsExactly(1, 5);
              assertThat(container.getStartupProbe().getFailureThreshold()).isEqualTo(300);
            });
    PodSpec tuned =
        pod(
            "{probes: {liveness: {periodSeconds: 7, timeoutSeconds: 3}, scheduler: {liveness:"
                + " {timeoutSeconds: 4}}}}");

    assertThat(Json.tree(container(tuned, "kube-scheduler").getLivenessProbe()))
        .isEqualTo(
            yaml(
                "{httpGet: {scheme: HTTPS, port: 10259, path: /healthz}, periodSeconds: 7,"
                    + " timeoutSeconds: 4, successThreshold: 1, failureThreshold: 8}"));
    assertThat(container(tuned, "kube-apiserver").getLivenessProbe().getTimeoutSeconds())
        .isEqualTo(3);
  }

  @Test
  void restrictedDefaultsGiveWayToTheUsersAndLeaveSidecarsAlone() {
    PodSpec pod =
        pod(
            "{podSecurityContext: {runAsUser: 0}, containerSecurityContexts: {scheduler:"
                + " {privileged: true}}, additionalContainers: [{name: mine}]}");

    assertThat(pod.getContainers().get(0))
        .isEqualTo(new ContainerBuilder().withName("mine").build());
    assertThat(Json.tree(container(pod, "kube-scheduler").getSecurityContext()))
        .isEqualTo(yaml("{privileged: true}"));
    assertThat(container(pod, "kube-apiserver").getSecurityContext())
        .extracting(SecurityContext::getRunAsUser, SecurityContext::getRunAsNonRoot)
        .containsOnlyNulls();
  }

  @Test
  void aThresholdWrittenForKamajiKeepsItsMeaning() {
    Container api = container(pod("{probes: {startup: {failureThreshold: 10}}}"), "kube-apiserver");

    assertThat(List.of(api.getStartupProbe(), api.getReadinessProbe()))
        .extracting(Probe::getPeriodSeconds)
        .containsExactly(10, 5);
  }

  @Test
  void aUsersVolumeCanBeReadWithoutRoot() {
    assertThat(pod("{additionalVolumes: [{name: v}]}").getSecurityContext().getFsGroup())
        .isEqualTo(65532);
    assertThat(
            pod("{additionalVolumes: [{name: v}], podSecurityContext: {fsGroup: 7}}")
                .getSecurityContext()
                .getFsGroup())
        .isEqualTo(7);
  }

  @Test
  void aLowPortCanBeBoundWithoutRoot() {
    assertThat(RestrictedDefaults.pod(tenant(spec("networkProfile.port", "443"))).getSysctls())
        .containsExactly(new Sysctl("net.ipv4.ip_unprivileged_port_start", "443"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [LimitRanger] | [] | LimitRanger,NodeRestriction
          [NodeRestriction, LimitRanger] | [] | NodeRestriction,LimitRanger
          [LimitRanger] | [--disable-admission-plugins=Priority] | LimitRanger,NodeRestriction
          [LimitRanger] | ["--disable-admission-plugins=Priority,NodeRestriction"] | LimitRanger
          [NodeRestriction, LimitRanger] | [--disable-admission-plugins, NodeRestriction] | LimitRanger
          """)
  void nodeRestrictionIsOnUnlessDisabledByName(String listed, String args, String enabled) {
    assertThat(
            ComponentFlags.of(
                tenant(
                    spec("kubernetes.admissionControllers", listed),
                    spec("controlPlane.deployment.extraArgs.apiServer", args)),
                Component.API_SERVER,
                INPUTS))
        .contains("--enable-admission-plugins=" + enabled);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {strategy: {}} | /spec/strategy | {type: RollingUpdate, rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}}
          {strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}} | /spec/strategy | {type: Recreate}
          {replicas: 0} | /spec/replicas | 0
          {additionalMetadata: {labels: {a: b}}} | /metadata/labels/a | b
          {podAdditionalMetadata: {annotations: {a: b}}} | /spec/template/metadata/annotations/a | b
          {topologySpreadConstraints: [{maxSkew: 1}]} | /spec/template/spec/topologySpreadConstraints/0/labelSelector | {matchLabels: {kamaji.clastix.io/name: alpha}}
          {registrySettings: {registry: r.example, schedulerImage: s, tagSuffix: -x}} | /spec/template/spec/containers/1/image | r.example/s:v1.34.3-x
          {resources: {controllerManager: {limits: {cpu: 1}}}} | /spec/template/spec/containers/2/resources | {limits: {cpu: "1"}}
          {additionalVolumeMounts: {apiServer: [{name: v}]}} | /spec/template/spec/containers/0/volumeMounts/0 | {name: v}
          {additionalVolumes: [{name: v}]} | /spec/template/spec/volumes/0 | {name: v}
          {additionalInitContainers: [{name: i}]} | /spec/template/spec/initContainers | [{name: i}]
          {nodeSelector: {a: b}} | /spec/template/spec/nodeSelector | {a: b}
          {tolerations: [{key: a}]} | /spec/template/spec/tolerations | [{key: a}]
          {affinity: {nodeAffinity: {}}} | /spec/template/spec/affinity | {nodeAffinity: {}}
          {priorityClassName: p} | /spec/template/spec/priorityClassName | p
          {imagePullSecrets: [{name: s}]} | /spec/template/spec/imagePullSecrets/0/name | s
          {runtimeClassName: r} | /spec/template/spec/runtimeClassName | r
          {serviceAccountName: a} | /spec/template/spec/serviceAccountName | a
          {automountServiceAccountToken: false} | /spec/template/spec/automountServiceAccountToken | false
          """)
  void eachSettingReachesTheDeployment(String settings, String pointer, String expected) {
    assertThat(
            Json.tree(
                    ControlPlaneDeployment.of(
                        tenant(spec("controlPlane.deployment", settings)), INPUTS))
                .at(pointer))
        .isEqualTo(yaml(expected));
  }

  @ParameterizedTest
  @EnumSource(
      value = TenantSecret.class,
      mode = EnumSource.Mode.EXCLUDE,
      names = {"ADMIN_KUBECONFIG", "DATASTORE_CLAIM", "KONNECTIVITY_CERTIFICATE", "METRICS"})
  void aChangedSecretOfThePodsCausesARollout(TenantSecret secret) {
    SecretData data =
        secret == TenantSecret.ENCRYPTION
            ? new EncryptionSecret(SecretData.EMPTY)
                .with(KeyRing.startingWith(new KeyRing.Key("a", "b")))
            : SecretData.EMPTY.with("a", "b");
    PodInputs changed = new PodInputs("", Manifests.BLANK_INPUTS.store(), Map.of(secret, data));

    Tenant tenant = tenant(spec("addons.konnectivity", "{}"));
    assertThat(ControlPlaneDeployment.of(tenant, changed).getSpec().getTemplate())
        .isNotEqualTo(
            ControlPlaneDeployment.of(tenant, Manifests.BLANK_INPUTS).getSpec().getTemplate());
  }

  @Test
  void konnectivitySeesNoKeyButTheServingOneAndKeepsItsOwnFlags() {
    Tenant tenant =
        tenant(
            spec(
                "addons.konnectivity.server",
                "{port: 8132, extraArgs: [--mode=http-connect, --v=2]}"));
    PodSpec pod = ControlPlaneDeployment.of(tenant, INPUTS).getSpec().getTemplate().getSpec();
    Container server = container(pod, "konnectivity-server");

    assertThat(server.getArgs())
        .contains("--mode=grpc", "--enable-lease-controller=true", "--v=2")
        .doesNotContain("--mode=http-connect");
    assertThat(ChangeRules.warnings(tenant))
        .anyMatch(warning -> warning.contains("server.extraArgs: --mode"));
    assertThat(pod.getVolumes())
        .filteredOn(
            volume ->
                server.getVolumeMounts().stream()
                    .anyMatch(mount -> mount.getName().equals(volume.getName())))
        .flatMap(volume -> Json.tree(volume).findValuesAsText("key"))
        .containsExactly("apiserver.crt", "apiserver.key", "ca.crt");
  }

  @Test
  void podsKeepApartUnlessTheUserPlacesThem() {
    assertThat(Json.tree(pod("{}").getAffinity()).findValuesAsText("topologyKey"))
        .containsExactly("kubernetes.io/hostname", "topology.kubernetes.io/zone");
    assertThat(pod("{replicas: 1}")).isEqualTo(pod("{replicas: 3}"));
    assertThat(pod("{topologySpreadConstraints: [{maxSkew: 1}]}").getAffinity()).isNull();
  }
}
