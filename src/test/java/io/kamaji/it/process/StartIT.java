package io.kamaji.it.process;

import static org.assertj.core.api.Assertions.assertThat;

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
