package io.kamaji.cli.manager;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.cli.Main;
import io.kamaji.config.Settings;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ManagerCommandTest {
  private static ManagerCommand parse(String flags) {
    CommandLine manager =
        Main.commandLine()
            .parseArgs(("manager --pod-namespace=n " + flags).strip().split(" ", -1))
            .subcommand()
            .commandSpec()
            .commandLine();
    return manager.<ManagerCommand>getCommand();
  }

  private static Settings settings(String flags) {
    return parse(flags).settings();
  }

  private static String output(int exitCode, String... args) {
    StringWriter text = new StringWriter();
    assertThat(
            Main.commandLine()
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(args))
        .isEqualTo(exitCode);
    return text.toString();
  }

  @Test
  void defaultsAreKamajis() {
    Settings settings = settings("");

    assertThat(parse("").process.quarkus.quarkusProperties())
        .containsEntry("quarkus.management.host", "0.0.0.0")
        .containsEntry("quarkus.management.port", "8080")
        .containsEntry("quarkus.http.host", "0.0.0.0")
        .containsEntry("quarkus.http.port", "8081");
    assertThat(settings.webhook().address().port()).isEqualTo(9443);
    assertThat(settings.webhook().certificateFolder())
        .hasToString("/tmp/k8s-webhook-server/serving-certs");
    assertThat(settings.leaderElection()).isTrue();
    assertThat(settings.expiryDeadline()).hasHours(24);
  }

  @Test
  void takesEveryFlagOfKamajiInEveryForm() {
    ManagerCommand command =
        parse(
            "--metrics-bind-address=0 --health-probe-bind-address [::1]:1 --pprof-bind-address="
                + " --leader-elect --datastore=a --datastore b --kine-image=k --migrate-image=m"
                + " --tmp-directory=/t --max-concurrent-tcp-reconciles 2"
                + " --controller-reconcile-timeout=1m30.5s --cache-resync-period=1h"
                + " --certificate-expiration-deadline=48h --serviceaccount-name=s"
                + " --webhook-service-name=w --webhook-ca-path=/c --disable-telemetry"
                + " --zap-devel=false --zap-encoder=json --zap-log-level=2"
                + " --zap-stacktrace-level=error --zap-time-encoding=iso8601 --install-crds=false");
    Settings settings = command.settings();

    assertThat(command.process.quarkus.quarkusProperties())
        .containsEntry("quarkus.management.host-enabled", "false")
        .containsEntry("quarkus.http.host", "::1")
        .containsEntry("quarkus.http.port", "1");
    assertThat(settings.defaultDataStore()).contains("b");
    assertThat(settings.passTimeout()).hasMillis(90_500);
    assertThat(settings.leaderElection()).isTrue();
    assertThat(settings.installCrds()).isFalse();
    assertThat(settings("--leader-elect=false").leaderElection()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --pod-namespace= | expecting a value for --pod-namespace arg
          --kine-image= | expecting a value for --kine-image arg
          --certificate-expiration-deadline=23h | at least 24h
          --certificate-expiration-deadline=30d | is not a duration
          --controller-reconcile-timeout=0 | above zero
          --max-concurrent-rollouts=0 | at least 1
          --metrics-bind-address=8080 | HOST:PORT
          --zap-log-level=loud | --zap-log-level must be
          --bundled-etcd-layout=other | own, cert-manager or self-signed
          --bundled-etcd-layout=self-signed | must name each of
          --bundled-etcd-secret=ca=a | needs --bundled-etcd-layout
          --no-such-flag | Unknown option
          """)
  void aBadFlagEndsTheStartWithItsName(String flag, String message) {
    assertThat(output(2, "manager", "--pod-namespace=n", flag)).contains(message).hasLineCount(2);
  }

  @Test
  void helpAndVersionNeedNoCluster() {
    assertThat(output(0, "--help")).contains("manager");
    assertThat(output(0, "manager", "--help")).contains("--datastore", "Default: :8080");
    assertThat(output(0, "--version")).containsPattern("^kamaji-java \\d+\\.\\d+\\.\\d+ ");
  }
}
