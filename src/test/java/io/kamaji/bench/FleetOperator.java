package io.kamaji.bench;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The operator of a benchmark, on its usual ports, with only the flags that Kamaji has too. */
final class FleetOperator implements AutoCloseable {
  private static final Duration SAMPLE = Duration.ofMillis(250);
  private static final Duration QUIET = Duration.ofSeconds(4);
  private static final Http PROBES = Http.plain(new HostPort(TestHost.LOOPBACK, 8081));

  private final List<String> command;
  private final Map<String, String> environment;
  private Daemon daemon;

  FleetOperator(Fleet fleet, List<String> executable) {
    Credential ca = Certificates.issuer().authority("webhook");
    Credential serving = Certificates.loopbackServer(ca);
    Path temporary = TestHost.folder();
    Path certificates = temporary.resolve("k8s-webhook-server/serving-certs");
    TestHost.unchecked(
        () -> {
          Files.createDirectories(certificates);
          Files.writeString(certificates.resolve("tls.key"), serving.keyPem());
          return Files.writeString(certificates.resolve("tls.crt"), serving.certificatePem());
        });
    command = new ArrayList<>(executable);
    command.addAll(
        List.of(
            "manager",
            "--pod-namespace=" + Fleet.NAMESPACE,
            "--serviceaccount-name=kamaji",
            "--webhook-ca-path=" + TestHost.file(ca.certificatePem()),
            "--datastore=default",
            "--max-concurrent-tcp-reconciles=8",
            "--leader-elect=false",
            "--disable-telemetry"));
    environment =
        Map.of(
            "TMPDIR",
            temporary.toString(),
            "KUBECONFIG",
            ApiServer.kubeconfig(fleet.server.address(), ApiServer.CA, ApiServer.OPERATOR)
                .toString());
    start();
    register(fleet, ca);
  }

  /** As the chart does: defaults on creation, and a check of each new spec. */
  private static void register(Fleet fleet, Credential ca) {
    Map.of("mutating", Webhooks.MUTATE, "validating", Webhooks.VALIDATE)
        .forEach(
            (kind, path) -> {
              Webhooks.create(fleet.server.http(), kind, "https://127.0.0.1:9443" + path);
              String condition =
                  "oldObject == null"
                      + (kind.equals("mutating") ? "" : " || object.spec != oldObject.spec");
              Webhooks.configurations(kind)
                  .on(fleet.server.http())
                  .patch(
                      Webhooks.name(kind),
                      """
                      - {op: add, path: /webhooks/0/clientConfig/caBundle, value: %s}
                      - {op: add, path: /webhooks/0/matchConditions, value: [{name: new, expression: "%s"}]}
                      """
                          .formatted(
                              Base64.getEncoder()
                                  .encodeToString(ca.certificatePem().getBytes(UTF_8)),
                              condition));
            });
    eventually(
        () -> {
          fleet.tenants.tryCreate(Fleet.manifest(0)).accepted();
          assertThat(fleet.tenants.tryCreate(Webhooks.invalidTenant()).refusal())
              .contains("denied the request");
        });
  }

  void start() {
    daemon = new Daemon("operator", command, environment);
    daemon.awaitUntil(() -> PROBES.get("/readyz").isSuccess());
  }

  void stop() {
    daemon.stop();
  }

  double scrapeSeconds() {
    long start = System.nanoTime();
    assertThat(Http.plain(new HostPort(TestHost.LOOPBACK, 8080)).get("/metrics").isSuccess())
        .isTrue();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Ends a wait that only a living operator could end. */
  void requireAlive() {
    daemon.requireAlive();
  }

  double cpuSeconds() {
    return daemon.handle().info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
  }

  /** Waits until it has used under a tenth of a core for a while, and gives when that began. */
  Instant awaitRest() {
    Instant busy = Instant.now();
    while (Instant.now().isBefore(busy.plus(QUIET))) {
      double before = cpuSeconds();
      pause(SAMPLE);
      if (cpuSeconds() - before > SAMPLE.toMillis() / 10_000.0) {
        busy = Instant.now();
      }
    }
    return busy;
  }

  /** For reading its memory, some of which it hands back only after a while. */
  void awaitSettled() {
    awaitRest();
    pause(Duration.ofSeconds(10));
  }

  /** A span to measure over, and never a wait for something to happen. */
  static void pause(Duration span) {
    TestHost.unchecked(
        () -> {
          Thread.sleep(span.toMillis());
          return true;
        });
  }

  int residentMib() {
    return mib("VmRSS");
  }

  int peakMib() {
    return mib("VmHWM");
  }

  int descriptors() {
    return proc("fd").toFile().list().length;
  }

  @Override
  public void close() {
    daemon.close();
  }

  private int mib(String field) {
    return TestHost.read(proc("status"))
        .lines()
        .filter(line -> line.startsWith(field))
        .mapToInt(line -> Integer.parseInt(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }

  private Path proc(String entry) {
    return Path.of("/proc", String.valueOf(daemon.handle().pid()), entry);
  }
}
