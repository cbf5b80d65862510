package io.kamaji.e2e.certificates;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.SteadyClient;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The documented steps, with the operator killed in each phase. */
class CaRotationIT {
  @Order(1)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Order(2)
  @RegisterExtension
  static final Worker worker = new Worker();

  private static final Command ON_WORKER = LocalCluster.script("enter").with(Worker.NAME);
  private static final String SERVING_CERTIFICATE =
      "/var/lib/kubelet/pki/kubelet-server-current.pem";

  private final Command plugin = Plugin.in(namespace);

  @AfterAll
  static void replaceTheKilledOperator() {
    OperatorPod.replace();
  }

  @Test
  void aClientAndAWorkerNeverLoseTheApi() throws Exception {
    Tenant tenant =
        namespace
            .tenant("rotated")
            .atNodePort(30042)
            .withAddons()
            .with("controlPlane: {deployment: {replicas: 2}}")
            .with(
                "controlPlane: {deployment: {extraArgs: {apiServer:"
                    + " ['--kubelet-certificate-authority=/etc/kubernetes/pki/ca.crt']}}}")
            .with(
                "kubernetes: {kubelet: {configurationJSONPatches: [{op: add, path:"
                    + " /serverTLSBootstrap, value: true}]}}")
            .create()
            .awaitReady();
    worker.join(tenant);
    Kubectl old = tenant.inside();
    String oldCa = bundle();
    eventually("the kubelet has a serving certificate")
        .until(
            () -> {
              approveServingCertificates(old);
              return ON_WORKER.attempt("test", "-e", SERVING_CERTIFICATE).status() == 0;
            });
    String readySince = readySince(old);

    try (SteadyClient client = new SteadyClient(tenant, oldCa)) {
      plugin.run("rotate", "ca", "rotated", "--timeout=0");
      killOperatorIn("Trusting");
      killOperatorIn("Issuing");
      assertThat(plugin.attempt("rotate", "ca", "rotated").stderr())
          .contains("WaitingForWorkers", Worker.NAME);
      old.run("get", "nodes");

      // The word alone drops nothing while a worker is not confirmed.
      assertThat(plugin.attempt("rotate", "ca", "rotated", "--finish", "--timeout=8s").refusal())
          .contains(Worker.NAME);
      namespace.kubectl().run("annotate", "tcp/rotated", "kamaji.clastix.io/rotate-ca-");

      client.trust(bundle());
      Kubectl renewed = Kubectl.of(LocalCluster.scratchFile(plugin.run("kubeconfig", "rotated")));

      assertThat(readySince(renewed)).isEqualTo(readySince);
      runScriptOnWorker(renewed);
      tenant.awaitFalse("CARotated", "WaitingForConfirmation");
      renewed.in("kube-system").run("rollout", "restart", "daemonsets,deployments");
      renewed.in("kube-system").run("rollout", "status", "daemonsets,deployments", "--timeout=3m");
      // Any kubelet that restarts says NotReady until it has reached its runtime.
      renewed.run("wait", "node/" + Worker.NAME, "--for=condition=Ready");
      readySince = readySince(renewed);

      plugin.run("rotate", "ca", "rotated", "--finish", "--timeout=0");
      killOperatorIn("Serving");
      eventually("the old CA is dropped").until(() -> !bundle().contains(oldCa.strip()));
      tenant.awaitTrue("CARotated");
      assertThat(
              renewed
                  .in("kube-system")
                  .configValue("extension-apiserver-authentication", "client-ca-file"))
          .isEqualToIgnoringWhitespace(bundle());
      tenant.awaitReady();

      // A kept connection ends with its pod, and the next call makes a new one.
      assertThat(client.takeLongestOutage()).hasSizeLessThanOrEqualTo(1);
      client.served().verify(SteadyClient.certificate(bundle()).getPublicKey());
      assertThat(old.command().attempt("get", "nodes").refusal()).contains("certificate");
      renewed.run("apply", "-f", "hack/cluster/hello.yaml");
      renewed.run("wait", "pod/hello", "--for=condition=Ready", "--timeout=3m");
      // The API server checks the kubelet's certificate, now against the new CA alone.
      assertThat(renewed.run("logs", "hello")).contains("kubernetes.default is");
      assertThat(Files.readAllLines(LocalCluster.STATE.resolve(Worker.NAME + "/logs/kubelet.log")))
          .isNotEmpty()
          .filteredOn(line -> line.contains("x509") || line.contains("Unauthorized"))
          .isEmpty();
      assertThat(readySince(renewed)).isEqualTo(readySince);

      runScriptOnWorker(renewed);
      assertThat(ON_WORKER.run("cat", "/etc/kubernetes/pki/ca.crt")).isEqualTo(bundle());
      eventually("the kubelet serves again").untilAsserted(() -> renewed.run("logs", "hello"));
    }
  }

  private static void runScriptOnWorker(Kubectl inside) {
    long kubelet = Long.parseLong(ON_WORKER.run("pidof", "kubelet").strip());
    String bundle = LocalCluster.scratchFile(bundle()).toString();
    CompletableFuture<String> script =
        CompletableFuture.supplyAsync(
            () ->
                ON_WORKER.run(
                    "env",
                    "RESTART_KUBELET=kill " + kubelet,
                    Path.of("deploy/rotate-worker-ca").toAbsolutePath().toString(),
                    bundle),
            task -> new Thread(task).start());
    eventually("the script ends")
        .until(
            () -> {
              approveServingCertificates(inside);
              return script.isDone();
            });
    script.join();
  }

  private static void approveServingCertificates(Kubectl inside) {
    inside
        .run(
            "get",
            "csr",
            "--field-selector=spec.signerName=kubernetes.io/kubelet-serving",
            "-o",
            "name")
        .lines()
        .forEach(request -> inside.run("certificate", "approve", request));
  }

  private static void killOperatorIn(String phase) {
    Command killer = OperatorPod.killer();
    int restarts = restarts();
    namespace
        .object("secret/rotated-ca")
        .awaitField("/data/rotation", Base64.getEncoder().encodeToString(phase.getBytes(UTF_8)));
    killer.run();
    eventually("a new operator runs")
        .until(
            () ->
                restarts() > restarts
                    && OperatorPod.get().getStatus().getContainerStatuses().get(0).getReady());
  }

  private static int restarts() {
    return OperatorPod.get().getStatus().getContainerStatuses().get(0).getRestartCount();
  }

  private static String readySince(Kubectl inside) {
    return inside.run(
        "get",
        "node",
        Worker.NAME,
        "-o",
        "jsonpath={.status.conditions[?(@.type=='Ready')]['status', 'lastTransitionTime']}");
  }

  private static String bundle() {
    return namespace.kubectl().secretValue("rotated-ca", "ca.crt");
  }
}
