package io.kamaji.model.workload;

import static io.kamaji.model.Manifests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.kamaji.model.Manifests;
import io.kamaji.model.tenant.PodIds;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Specs that count on Kamaji's writable root, root user or token. */
class PodExemptionsTest {
  private static final String API_SERVER = "kube-apiserver";
  private static final String SHARED =
      "additionalVolumeMounts: {apiServer: [{name: own, mountPath: /var/own/}]}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apiServer | kube-apiserver | --audit-log-path=/var/log/k8s/audit.log | /var/log/k8s |
          apiServer | kube-apiserver | --audit_log_path /var/log//audit.log | /var/log |
          apiServer | kube-apiserver | --audit-log-path=logs/audit.log | /logs |
          apiServer | kube-apiserver | --audit-log-path=/audit.log | /tmp | --audit-log-path=/tmp/audit.log
          apiServer | kube-apiserver | --audit-log-path audit.log | /tmp | --audit-log-path /tmp/audit.log
          apiServer | kube-apiserver | --debug-socket-path=/tmp/a --audit-log-path=/tmp/b | /tmp |
          apiServer | kube-apiserver | --audit-log-path=- | |
          apiServer | kube-apiserver | --audit-log-path=/dev/stdout | |
          scheduler | kube-scheduler | --cert-dir=/var/run/kubernetes/ | /var/run/kubernetes |
          controllerManager | kube-controller-manager | --cert-dir=/usr/local/bin | /tmp | --cert-dir=/tmp
          """)
  void aFileThatAFlagNamesCanBeWritten(
      String field, String name, String given, String folder, String changed) {
    PodSpec pod = pod("extraArgs: {%s: [%s]}".formatted(field, given.replace(' ', ',')));

    assertThat(writable(pod, name)).isEqualTo(Stream.ofNullable(folder).toList());
    Container container = container(pod, name);
    assertThat(container.getArgs()).endsWith((changed == null ? given : changed).split(" ", -1));
    assertThat(container.getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
    assertThat(container.getSecurityContext().getRunAsNonRoot()).isTrue();
  }

  @Test
  void soCanTheLogOfTheTunnel() {
    PodSpec pod =
        podOf(spec("addons.konnectivity.server", "{port: 8132, extraArgs: [--log-file=/log/a]}"));

    assertThat(writable(pod, KonnectivityServer.NAME)).contains("/log");
  }

  @Test
  void aVolumeOfTheUsersIsNotCovered() {
    PodSpec pod =
        pod(
            "extraArgs: {apiServer: [--audit-log-path=/var/own/deep/a]}",
            "additionalVolumes: [{name: own, emptyDir: {}}]",
            SHARED);

    assertThat(writable(pod, API_SERVER)).containsExactly("/var/own/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --audit-log-path=/var/own/a | hostPath: {path: /a} | | 0
          --audit-log-path=/var/own/a | hostPath: {path: /a} | podSecurityContext: {runAsNonRoot: true} | 65532
          --audit-policy-file=/var/own/a | hostPath: {path: /a} | | 65532
          --audit-log-path=/var/own/a | emptyDir: {} | additionalContainers: [{name: a, volumeMounts: [{name: own}]}] | 65532
          --encryption-provider-config=/a | hostPath: {path: /a} | | 0
          --encryption-provider-config=/a | emptyDir: {} | additionalContainers: [{name: a, volumeMounts: [{name: own}]}] | 0
          --encryption-provider-config=/a | emptyDir: {} | additionalContainers: [{name: a, volumeMounts: [{name: own}], securityContext: {runAsNonRoot: true}}] | 65532
          --encryption-provider-config=/var/own/a | secret: {secretName: a} | | 65532
          """)
  void theApiServerIsRootOnlyForWhatIsRootsAlone(
      String flag, String volume, String more, long user) {
    PodSpec pod =
        pod(
            "extraArgs: {apiServer: [" + flag + "]}",
            "additionalVolumes: [{name: own, " + volume + "}]",
            SHARED,
            more == null ? "replicas: 1" : more);

    assertThat(container(pod, API_SERVER).getSecurityContext().getRunAsUser()).isEqualTo(user);
    assertThat(container(pod, "kube-scheduler").getSecurityContext().getRunAsUser())
        .isEqualTo(65532);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          extraArgs: {apiServer: [--oidc-ca-file=%s/ca.crt]} |
          additionalContainers: [{name: a, env: [{name: A}, {name: JWT, value: %s/token}]}] |
          additionalInitContainers: [{name: a, command: [cat, %s/token]}], automountServiceAccountToken: false | false
          # Anyone may give this flag.
          extraArgs: {apiServer: [--event-ttl=%s/token]} | false
          """)
  void aTokenIsLeftToTheAccountIfTheSpecNamesItsFiles(String settings, Boolean mounted) {
    assertThat(
            pod(settings.formatted("/var/run/secrets/kubernetes.io/serviceaccount"))
                .getAutomountServiceAccountToken())
        .isEqualTo(mounted);
  }

  @Test
  void assignedIdsAreKept() {
    Tenant tenant =
        Manifests.tenant(
            spec(
                "controlPlane.deployment",
                "{extraArgs: {apiServer: [--audit-log-path=/var/own/a]},"
                    + " additionalVolumes: [{name: own, hostPath: {path: /a}}], %s}"
                        .formatted(SHARED)));

    PodSpec pod = podOf(tenant.runningAs(new PodIds(1000, 1000, true)));

    assertThat(container(pod, API_SERVER).getSecurityContext().getRunAsUser()).isEqualTo(1000);
  }

  private static PodSpec pod(String... settings) {
    return podOf(spec("controlPlane.deployment", "{" + String.join(", ", settings) + "}"));
  }

  private static PodSpec podOf(String edit) {
    return podOf(Manifests.tenant(edit));
  }

  private static PodSpec podOf(Tenant tenant) {
    return ControlPlaneDeployment.of(tenant, Manifests.BLANK_INPUTS)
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

  private static List<String> writable(PodSpec pod, String container) {
    List<String> empty =
        pod.getVolumes().stream()
            .filter(volume -> volume.getEmptyDir() != null)
            .map(Volume::getName)
            .toList();
    return container(pod, container).getVolumeMounts().stream()
        .filter(mount -> empty.contains(mount.getName()))
        .map(VolumeMount::getMountPath)
        .toList();
  }
}
