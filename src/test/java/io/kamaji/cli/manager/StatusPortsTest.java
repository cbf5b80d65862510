package io.kamaji.cli.manager;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.cli.Main;
import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.Manifests;
import io.kamaji.value.HostPort;
import io.quarkus.test.Mock;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The real beans, wired as in the manager, before anything has been asked of a cluster. */
@QuarkusTest
class StatusPortsTest {
  @Inject StatusPorts ports;
  @Inject Settings settings;
  @Inject Caches caches;
  @Inject Leadership leadership;

  static final class Flags {
    private Flags() {}

    @Produces
    @Mock
    @Singleton
    static Settings settings() throws IOException {
      try (ServerSocket metrics = new ServerSocket(0);
          ServerSocket probes = new ServerSocket(0)) {
        return Main.commandLine()
            .parseArgs(
                "manager",
                "--pod-namespace=n",
                "--metrics-bind-address=127.0.0.1:" + metrics.getLocalPort(),
                "--health-probe-bind-address=127.0.0.1:" + probes.getLocalPort())
            .subcommand()
            .commandSpec()
            .commandLine()
            .<ManagerCommand>getCommand()
            .settings();
      }
    }
  }

  private static HttpResponse<String> get(Optional<HostPort> address, String path)
      throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://" + address.orElseThrow() + path)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void aReplicaIsAliveButUnreadyUntilItsWebhookServesAndOnlyALeaderReportsTheFleet()
      throws Exception {
    ports.open();
    caches.tenants.put("team/alpha", Manifests.resource("metadata: {resourceVersion: '1'}"));

    assertThat(get(settings.probeAddress(), "/healthz").statusCode()).isEqualTo(200);
    assertThat(get(settings.probeAddress(), "/readyz").statusCode()).isEqualTo(503);
    assertThat(get(settings.metricsAddress(), "/metrics").body())
        .contains("kamaji_build_info", "process_cpu_seconds_total")
        .doesNotContain("tcp_name");
    leadership.assume();
    assertThat(get(settings.metricsAddress(), "/metrics").body())
        .contains(
            "kamaji_tenant_control_plane_status{tcp_namespace=\"team\",tcp_name=\"alpha\",status=\"Unknown\",ready=\"false\",}"
                + " 1.0",
            "kamaji_tenant_control_planes_current{ready=\"true\",} 0.0",
            "kamaji_certificates_current{tcp_namespace=\"team\",tcp_name=\"alpha\",status=\"invalid\",strategy=\"kubeconfig\",}"
                + " 0.0");
  }
}
