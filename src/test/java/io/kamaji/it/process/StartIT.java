package io.kamaji.it.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The process when it cannot get as far as its cluster. */
class StartIT {
  @Test
  void isAliveButNotReadyUntilItCanAnswerAdmission() throws IOException {
    try (ServerSocket silent = TestHost.silentServer();
        OperatorProcess operator =
            launch(
                ApiServer.kubeconfig(
                    TestHost.addressOf(silent), ApiServer.CA, ApiServer.OPERATOR))) {
      operator.daemon.awaitUntil(() -> operator.probe("/healthz") == 200);

      assertThat(operator.probe("/readyz")).isEqualTo(503);
    }
  }

  @Test
  void servesMetricsWithoutProbesAndProbesWithoutMetrics() throws IOException {
    try (ServerSocket silent = TestHost.silentServer()) {
      Path kubeconfig =
          ApiServer.kubeconfig(TestHost.addressOf(silent), ApiServer.CA, ApiServer.OPERATOR);
      try (OperatorProcess operator =
          new OperatorProcess(kubeconfig, "default", "--health-probe-bind-address=0")) {
        operator.daemon.awaitUntil(() -> operator.metrics().contains("kamaji_build_info"));

        assertThatException().isThrownBy(() -> operator.probe("/healthz"));
      }
      try (OperatorProcess operator =
          new OperatorProcess(kubeconfig, "default", "--metrics-bind-address=0")) {
        operator.daemon.awaitUntil(() -> operator.probe("/healthz") == 200);

        assertThat(operator.probe("/metrics")).isEqualTo(404);
        assertThatException().isThrownBy(operator::metrics);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--health-probe-bind-address", "--metrics-bind-address"})
  void namesAPortThatIsTaken(String flag) throws IOException {
    try (ServerSocket taken = TestHost.silentServer();
        OperatorProcess operator =
            new OperatorProcess(
                ApiServer.kubeconfig(TestHost.addressOf(taken), ApiServer.CA, ApiServer.OPERATOR),
                "default",
                flag + "=" + TestHost.addressOf(taken))) {
      assertThat(operator.daemon.awaitExit()).isNotZero();
      assertThat(operator.daemon.log()).contains(String.valueOf(taken.getLocalPort()));
    }
  }

  @Test
  void saysThatNothingListens() {
    HostPort nobody = TestHost.freeAddress();

    assertThat(complaint(ApiServer.kubeconfig(nobody, ApiServer.CA, ApiServer.OPERATOR)))
        .contains(nobody.toString(), "KUBECONFIG");
  }

  @Test
  void saysThatItsUserHasNoRights() {
    Credential visitor = Certificates.client(ApiServer.CA, "visitor");

    assertThat(complaint(ApiServer.kubeconfig(ApiServer.ADDRESS, ApiServer.CA, visitor)))
        .contains("visitor", "forbidden");
  }

  @Test
  void namesAKubeconfigThatDoesNotExist() {
    Path missing = TestHost.folder().resolve("missing.conf");

    assertThat(complaint(missing)).contains("KUBECONFIG", missing.toString());
  }

  @Test
  void saysThatAFileIsNoKubeconfig() {
    assertThat(complaint(TestHost.file("clusters: [unfinished\n"))).contains("KUBECONFIG");
  }

  private static String complaint(Path kubeconfig) {
    try (OperatorProcess operator = launch(kubeconfig)) {
      assertThat(operator.daemon.awaitExit()).isNotZero();
      String log = operator.daemon.log();
      assertThat(log.lines().count()).as(log).isBetween(1L, 3L);
      return log;
    }
  }

  private static OperatorProcess launch(Path kubeconfig) {
    return new OperatorProcess(kubeconfig, "default");
  }
}
