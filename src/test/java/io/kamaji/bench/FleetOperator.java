package io.kamaji.bench;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A fleet's operator, as a process on its usual ports, and what it costs. */
final class FleetOperator implements AutoCloseable {
  private static final Duration SAMPLE = Duration.ofMillis(250);
  private static final Duration QUIET = Duration.ofSeconds(4);
  private static final Http PROBES = Http.plain(new HostPort(TestHost.LOOPBACK, 8081));

  private final List<String> command;
  private final Map<String, String> environment;
  private Daemon daemon;

  FleetOperator(Fleet fleet, List<String> executable) {
    ManagerCommandLine manager = ManagerCommandLine.of(executable, Fleet.NAMESPACE, Fleet.STORE);
    command = manager.words();
    environment =
        Map.of(
            "TMPDIR",
            manager.temporary().toString(),
            "KUBECONFIG",
            ApiServer.kubeconfig(fleet.server.address(), ApiServer.CA, ApiServer.OPERATOR)
                .toString());
    start();
    register(fleet, manager.webhookCa());
  }

  /**
   * Registers the webhooks as the chart does: defaults on creation, and a check of each new spec.
   */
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
    daemon.awaitUntil(FleetOperator::isReady);
  }

  static boolean isReady() {
    return PROBES.get("/readyz").isSuccess();
  }

  void stop() {
    daemon.stop();
  }

  double scrapeSeconds() {
    Http metrics = Http.plain(new HostPort(TestHost.LOOPBACK, 8080));
    return Timing.seconds(() -> assertThat(metrics.get("/metrics").isSuccess()).isTrue());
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
      Timing.pause(SAMPLE);
      if (cpuSeconds() - before > SAMPLE.toMillis() / 10_000.0) {
        busy = Instant.now();
      }
    }
    return busy;
  }

  /** Waits long enough to read its memory, some of which it hands back only after a while. */
  void awaitSettled() {
    awaitRest();
    Timing.pause(Duration.ofSeconds(10));
  }

  ProcessMemory memory() {
    return ProcessMemory.parse(TestHost.read(proc("status")));
  }

  int descriptors() {
    return proc("fd").toFile().list().length;
  }

  @Override
  public void close() {
    daemon.close();
  }

  private Path proc(String entry) {
    return Path.of("/proc", String.valueOf(daemon.handle().pid()), entry);
  }
}
