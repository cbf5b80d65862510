package io.kamaji.cli.manager;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.cli.Main;
import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.ManagerGauges;
import io.kamaji.model.Manifests;
import io.quarkus.test.Mock;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.junit.jupiter.api.Test;

/** The real beans, wired as in the manager, before anything has been asked of a cluster. */
@QuarkusTest
@TestProfile(StatusPortsTest.FreePorts.class)
class StatusPortsTest {
  @ConfigProperty(name = "quarkus.http.test-port")
  int probes;

  @ConfigProperty(name = "quarkus.management.test-port")
  int metrics;

  @Inject Caches caches;
  @Inject Leadership leadership;
  @Inject ManagerGauges gauges;

  public static final class FreePorts implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
      try (ServerSocket first = new ServerSocket(0);
          ServerSocket second = new ServerSocket(0)) {
        return Map.of(
            "quarkus.http.host",
            "127.0.0.1",
            "quarkus.http.test-port",
            String.valueOf(first.getLocalPort()),
            "quarkus.management.host",
            "127.0.0.1",
            "quarkus.management.test-port",
            String.valueOf(second.getLocalPort()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static final class Flags {
    private Flags() {}

    @Produces
    @Mock
    @Singleton
    static Settings settings() {
      return Main.commandLine()
          .parseArgs("manager", "--pod-namespace=n")
          .subcommand()
          .commandSpec()
          .commandLine()
          .<ManagerCommand>getCommand()
          .settings();
    }
  }

  private static HttpResponse<String> get(int port, String path)
      throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void aReplicaIsAliveButUnreadyUntilItsWebhookServesAndOnlyALeaderReportsTheFleet()
      throws Exception {
    gauges.register();
    caches.tenants.put("team/alpha", Manifests.resource("metadata: {resourceVersion: '1'}"));

    assertThat(get(probes, "/healthz").statusCode()).isEqualTo(200);
    assertThat(get(probes, "/readyz").statusCode()).isEqualTo(503);
    assertThat(get(metrics, "/metrics").body())
        .contains("kamaji_build_info", "process_cpu_seconds_total")
        .doesNotContain("tcp_name");
    leadership.assume();
    assertThat(get(metrics, "/metrics").body())
        .contains(
            "kamaji_tenant_control_plane_status{tcp_namespace=\"team\",tcp_name=\"alpha\",status=\"Unknown\",ready=\"false\",}"
                + " 1.0",
            "kamaji_tenant_control_planes_current{ready=\"true\",} 0.0",
            "kamaji_certificates_current{tcp_namespace=\"team\",tcp_name=\"alpha\",status=\"invalid\",strategy=\"kubeconfig\",}"
                + " 0.0");
  }
}
