package io.kamaji.cli.manager;

import io.kamaji.kube.VertxSupport;
import io.kamaji.value.HostPort;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Stands in for Kamaji's {@code kubeconfig-generator} process, so that an existing Deployment of it
 * stays healthy. It never calls the cluster, so only the manager writes a generator's Secrets.
 */
@Command(
    name = "kubeconfig-generator",
    description =
        "Only answers its probes, for manifests that still run it. The manager serves"
            + " KubeconfigGenerators.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class GeneratorCommand implements Callable<Integer> {
  private static final String METRICS = "--metrics-bind-address";
  private static final String PROBES = "--health-probe-bind-address";
  private static final String UNUSED = "Accepted and unused: the manager's applies.";

  @Spec CommandSpec spec;

  @Option(
      names = METRICS,
      defaultValue = ":8090",
      paramLabel = "ADDRESS",
      description = "Serves an empty /metrics; 0 turns it off.")
  String metricsAddress;

  @Option(
      names = PROBES,
      defaultValue = ":8091",
      paramLabel = "ADDRESS",
      description = "Serves /healthz and /readyz; 0 turns them off.")
  String probeAddress;

  @Option(names = "--leader-elect", arity = "0..1", paramLabel = "BOOL", description = UNUSED)
  boolean leaderElection;

  @Option(names = "--pod-namespace", paramLabel = "NAME", description = UNUSED)
  String namespace;

  @Option(
      names = {
        "--controller-reconcile-timeout",
        "--cache-resync-period",
        "--certificate-expiration-deadline"
      },
      paramLabel = "DURATION",
      description = UNUSED)
  Duration unused;

  @Mixin LogOptions logging;

  @Override
  public Integer call() throws InterruptedException {
    CommandLine command = spec.commandLine();
    Optional<HostPort> metrics = FlagValues.optionalAddress(command, METRICS, metricsAddress);
    Optional<HostPort> probes = FlagValues.optionalAddress(command, PROBES, probeAddress);
    Vertx vertx = VertxSupport.standalone();
    try {
      metrics.ifPresent(address -> answer(vertx, address, Set.of("/metrics")));
      probes.ifPresent(address -> answer(vertx, address, Set.of("/healthz", "/readyz")));
    } catch (IllegalStateException e) {
      command.getErr().println(e.getMessage());
      return ExitCode.SOFTWARE;
    }
    command
        .getErr()
        .println(
            "This process does nothing and can be removed: the manager serves"
                + " KubeconfigGenerators, under its own flags.");
    new CountDownLatch(1).await();
    return ExitCode.OK;
  }

  /** Answers these paths with an empty 200, and all others with 404. */
  private static void answer(Vertx vertx, HostPort address, Set<String> paths) {
    Handler<HttpServerRequest> handler =
        request ->
            request
                .response()
                .setStatusCode(paths.contains(request.path()) ? 200 : 404)
                .putHeader("Content-Type", "text/plain; version=0.0.4")
                .end();
    VertxSupport.listen(vertx.createHttpServer().requestHandler(handler), address);
  }
}
