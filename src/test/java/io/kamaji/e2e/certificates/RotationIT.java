package io.kamaji.e2e.certificates;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Snapshot;
import io.kamaji.e2e.support.SteadyClient;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every leaf is replaced, one after another, under a client that keeps calling. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RotationIT {
  private static final String ROTATE = "certs.kamaji.clastix.io/rotate";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private static Kubectl host;
  private static Tenant tenant;
  private static SteadyClient client;

  @BeforeAll
  static void startCalling() throws GeneralSecurityException, IOException {
    host = namespace.kubectl();
    tenant =
        namespace
            .tenant("turn")
            .with("controlPlane: {deployment: {replicas: 2}, service: {serviceType: LoadBalancer}}")
            .with("addons: {konnectivity: {}}")
            .create()
            .awaitReady();
    client = new SteadyClient(tenant, host.secretValue("turn-ca", "ca.crt"));
  }

  @AfterAll
  static void stopCalling() {
    client.close();
  }

  @ParameterizedTest
  @CsvSource({
    "api-server-certificate, apiserver.crt",
    "api-server-kubelet-client-certificate, apiserver-kubelet-client.crt",
    "front-proxy-client-certificate, front-proxy-client.crt",
    "controller-manager-kubeconfig, controller-manager.conf",
    "scheduler-kubeconfig, scheduler.conf",
    "datastore-certificate, server.crt",
    "konnectivity-certificate, tls.crt"
  })
  @Order(1)
  void aLeafOfThePodsRollsThemWithoutAnOutage(String secret, String key) {
    List<String> pods = host.names("pods");

    rotate("turn-" + secret, key);

    eventually("the pods are replaced")
        .untilAsserted(
            () -> assertThat(host.names("pods")).hasSize(2).doesNotContainAnyElementsOf(pods));
    tenant.awaitReady();
    // One call may be on a connection that closes; the next one makes a new connection.
    assertThat(client.takeLongestOutage()).hasSizeLessThanOrEqualTo(1);
  }

  @Test
  @Order(2)
  void theAdminKubeconfigsChangeTogetherAndRestartNothing() {
    List<String> pods = host.names("pods");

    rotate(
        "turn-admin-kubeconfig", "admin.conf", "admin.svc", "super-admin.conf", "super-admin.svc");

    assertThat(tenant.awaitReady().inside().run("auth", "can-i", "*", "*")).isEqualTo("yes\n");
    assertThat(host.names("pods")).isEqualTo(pods);
    assertThat(client.takeLongestOutage()).isEmpty();
  }

  @Test
  @Order(3)
  void whatIsDerivedFromALeafHasFollowed() throws GeneralSecurityException {
    String serving = host.secretValue("turn-api-server-certificate", "apiserver.crt");
    assertThat(client.served()).isEqualTo(SteadyClient.certificate(serving));

    JsonNode kubeconfig =
        Kubectl.parse(host.secretValue("turn-konnectivity-kubeconfig", "konnectivity-server.conf"));
    assertThat(kubeconfig.at("/users/0/user/client-certificate-data").asText())
        .isEqualTo(secret("turn-konnectivity-certificate").getData().get("tls.crt"));
  }

  @Test
  @Order(4)
  void theOperatorStillRepairsDrift() {
    Kubectl inside = tenant.inside().in("kube-system");

    Snapshot.assertComesBackWhenDeleted(inside, "configmap/kubelet-config");
    Snapshot.assertComesBackWhenDeleted(inside, "daemonset/konnectivity-agent");
  }

  private static void rotate(String name, String... keys) {
    Map<String, String> before = secret(name).getData();

    host.run("annotate", "secret", name, ROTATE + "=", "--overwrite");

    Secret after =
        eventually(name + " is marked as rotated")
            .until(
                () -> secret(name),
                now -> !now.getMetadata().getAnnotations().get(ROTATE).isEmpty());
    assertThat(Instant.parse(after.getMetadata().getAnnotations().get(ROTATE))).isInThePast();
    // Only the names are compared, so that a failure prints no key.
    assertThat(keys).noneMatch(key -> after.getData().get(key).equals(before.get(key)));
  }

  private static Secret secret(String name) {
    return host.get(Secret.class, "secret", name);
  }
}
