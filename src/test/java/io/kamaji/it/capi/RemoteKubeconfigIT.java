package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.REMOTE;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.value.SecretData;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kubeconfigs for another cluster that are missing, unsafe, or lead nowhere. */
class RemoteKubeconfigIT {
  @RegisterExtension
  static final Sandbox SANDBOX =
      Sandbox.withProvider("--feature-gates=ExternalClusterReference=true");

  private static final String RUNS_A_COMMAND =
      """
      {client-certificate-data: null, client-key-data: null,
       exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: SCRIPT}}
      """;

  /** More than would get their turn within the tests' patience, if each held up a worker. */
  private static final int SILENT_REMOTES = 60;

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);
  private final Path folder = TestHost.folder();
  private final Path marker = folder.resolve("marker");
  private final Path pipe = folder.resolve("pipe");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          auth-provider         | /users/0/user       | {auth-provider: {name: oidc, config: {idp-certificate-authority: PIPE, cmd-path: SCRIPT}}}
          tokenFile             | /users/0/user       | {tokenFile: PIPE}
          client-certificate    | /users/0/user       | {client-certificate: PIPE, client-certificate-data: null}
          client-key            | /users/0/user       | {client-key: PIPE, client-key-data: null}
          client-key            | /users/0/user       | {client-key: PIPE}
          certificate-authority | /clusters/0/cluster | {certificate-authority: PIPE, certificate-authority-data: null}
          """)
  void oneThatNamesAFileIsRefusedUnread(String field, String section, String change) {
    try (Daemon writer = watchPipe()) {
      place(plane, kubeconfig(section, change));

      assertThat(plane.awaitWaiting(REMOTE, "KubeconfigRefused")).contains(field);
      assertNothingMade();
      assertThat(marker).doesNotExist();

      // The trap was live.
      TestHost.read(pipe);
      writer.awaitExit();
      assertThat(marker).exists();
    }
  }

  @Test
  void oneThatNamesACommandIsRefusedUnrun() {
    SecretData kubeconfig = kubeconfig("/users/0/user", RUNS_A_COMMAND);
    place(plane, kubeconfig);

    assertThat(plane.awaitWaiting(REMOTE, "KubeconfigRefused")).contains("exec");
    assertNothingMade();
    assertThat(marker).doesNotExist();

    // A client that trusts its kubeconfig does run it.
    Path file = TestHost.file(kubeconfig.text(RemotePlacement.KEY));
    ApiServer.kubectl("", "--kubeconfig=" + file, "get", "--raw=/version").refusal();
    assertThat(marker).exists();
  }

  @Test
  void aMissingSecretAMissingKeyAndNonsenseAreEachNamed() {
    plane.create(RemotePlacement.spec(plane.name(), SANDBOX.namespace));
    assertThat(plane.awaitWaiting(REMOTE, "KubeconfigNotFound")).contains(plane.name());

    SANDBOX.secrets.create(Manifests.secret(plane.name(), SecretData.EMPTY.with("other", "x")));
    eventually(
        () ->
            assertThat(Manifests.condition(plane.get(), REMOTE).path("message").asText())
                .contains(RemotePlacement.KEY));

    SANDBOX.secrets.patch(
        plane.name(),
        Manifests.dataPatch(SecretData.EMPTY.with(RemotePlacement.KEY, "users: [hunter2")));
    assertThat(plane.awaitWaiting(REMOTE, "KubeconfigRefused")).doesNotContain("hunter2");
    assertThat(SANDBOX.operator().daemon.log()).doesNotContain("hunter2");
    assertNothingMade();

    // Nothing was made, so nothing is left to wait for.
    SANDBOX.controlPlanes.delete(plane.name());
    SANDBOX.controlPlanes.awaitGone(plane.name());
  }

  @Test
  void anotherNamespaceNeedsAGateOfItsOwn() {
    String namespace =
        "{spec: {deployment: {externalClusterReference: {kubeconfigSecretNamespace: %s}}}}";
    plane.create(
        Manifests.merged(
            plane.manifest(RemotePlacement.spec("any", SANDBOX.namespace)),
            namespace.formatted("default")),
        "{}");

    assertThat(plane.awaitWaiting(REMOTE, "FeatureGateOff"))
        .contains("ExternalClusterReferenceCrossNamespace");

    plane.patch(namespace.formatted(SANDBOX.namespace));
    plane.awaitWaiting(REMOTE, "KubeconfigNotFound");
  }

  @Test
  void remotesThatNeverAnswerHoldUpNoLocalControlPlane() throws IOException {
    List<TestControlPlane> stuck =
        Stream.generate(() -> TestControlPlane.in(SANDBOX)).limit(SILENT_REMOTES).toList();
    try (ServerSocket silent = TestHost.silentServer()) {
      SecretData access = RemotePlacement.access(TestHost.addressOf(silent), ApiServer.OPERATOR);
      stuck.forEach(each -> place(each, access));

      plane.create("{}").tenantStatus().run();

      plane.await("{status: {ready: true}}");
      assertThat(SANDBOX.operator().probe("/readyz")).isEqualTo(200);
      stuck.get(0).awaitWaiting(REMOTE, "RemoteUnreachable");
    } finally {
      stuck.forEach(each -> SANDBOX.controlPlanes.erase(each.name()));
    }
  }

  private static void place(TestControlPlane target, SecretData access) {
    SANDBOX.secrets.create(Manifests.secret(target.name(), access));
    target.create(RemotePlacement.spec(target.name(), SANDBOX.namespace));
  }

  /** The "remote" is this same cluster, so a kubeconfig that was used would show here. */
  private void assertNothingMade() {
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(SANDBOX.tenants.names())
        .doesNotContain(plane.name(), "kcp-" + plane.get().at("/metadata/uid").asText());
  }

  /** A kubeconfig that works, but for this change to one of its sections. */
  private SecretData kubeconfig(String section, String change) {
    Path script = TestHost.file("#!/bin/sh\n: > " + marker + "\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    JsonNode config =
        Manifests.yaml(
            Certificates.kubeconfig(ApiServer.ADDRESS, ApiServer.CA, ApiServer.OPERATOR));
    ObjectNode part = (ObjectNode) config.at(section);
    ObjectNode changed =
        Manifests.merged(
            part, change.replace("PIPE", pipe.toString()).replace("SCRIPT", script.toString()));
    part.removeAll().setAll(changed);
    return SecretData.EMPTY.with(RemotePlacement.KEY, config.toString());
  }

  /** Opening a pipe to write blocks until someone opens it to read; then the marker is made. */
  private Daemon watchPipe() {
    CommandResult.of(List.of("/usr/bin/mkfifo", pipe.toString()), "").text();
    return new Daemon(
        "pipe", List.of("/bin/sh", "-c", "exec 3> " + pipe + "; : > " + marker), Map.of());
  }
}
