package io.kamaji.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.value.HostPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The built operator, run as a user runs it. Only this class knows how it is launched. */
public final class OperatorProcess implements AutoCloseable {
  /** Stands in for DNS. */
  public static final Path HOSTS = TestHost.file(TestHost.LOOPBACK + " localhost\n");

  public final HostPort webhook = TestHost.freeAddress();
  public final Daemon daemon;

  private final Http probes;
  private final Http metrics;

  public OperatorProcess(Path kubeconfig, String namespace, String... flags) {
    this("manager", kubeconfig, namespace, flags);
  }

  OperatorProcess(String subcommand, Path kubeconfig, String namespace, String... flags) {
    HostPort probeAddress = TestHost.freeAddress();
    HostPort metricsAddress = TestHost.freeAddress();
    probes = Http.plain(probeAddress);
    metrics = Http.plain(metricsAddress);
    List<String> command = new ArrayList<>(executable());
    command.addAll(
        List.of(
            subcommand,
            "--pod-namespace=" + namespace,
            "--webhook-bind-address=" + webhook,
            "--metrics-bind-address=" + metricsAddress,
            "--health-probe-bind-address=" + probeAddress));
    if (subcommand.equals("manager")) {
      command.add("--webhook-cert-dir=" + TestHost.folder());
    }
    for (String flag : flags) {
      // The JVM takes a heap size only before its own arguments.
      command.add(flag.startsWith("-Xmx") ? 1 : command.size(), flag);
    }
    Map<String, String> environment = new HashMap<>(Map.of("KUBECONFIG", kubeconfig.toString()));
    // Without a kubeconfig the client would turn to whatever cluster this machine is part of.
    environment.put("KUBERNETES_AUTH_TRYSERVICEACCOUNT", "false");
    if (!Files.exists(kubeconfig)) {
      environment.put("KUBERNETES_MASTER", TestHost.freeAddress().url());
    }
    daemon = new Daemon("operator", command, environment);
  }

  public void awaitReady() {
    daemon.awaitUntil(() -> probe("/readyz") == 200);
  }

  public int probe(String path) {
    return probes.get(path).code();
  }

  public String metrics() {
    Http.Answer answer = metrics.get("/metrics");
    assertThat(answer.code()).isEqualTo(200);
    return answer.body();
  }

  /** How many passes this controller has ended. */
  public double passes(String controller) {
    return count("controller_runtime_reconcile_total", controller);
  }

  public double errors(String controller) {
    return count("controller_runtime_reconcile_errors_total", controller);
  }

  private double count(String metric, String controller) {
    return metrics()
        .lines()
        .filter(line -> line.startsWith(metric + "{"))
        .filter(line -> line.contains("controller=\"" + controller + "\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  @Override
  public void close() {
    daemon.close();
  }

  public static List<String> executable() {
    String nativeExecutable = System.getenv("KAMAJI_EXECUTABLE");
    if (nativeExecutable != null) {
      return List.of(nativeExecutable, "-Djdk.net.hosts.file=" + HOSTS);
    }
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        // Names such as the bundled etcd's then fail without a DNS query.
        "-Djdk.net.hosts.file=" + HOSTS,
        "-jar",
        Path.of("target/quarkus-app/quarkus-run.jar").toAbsolutePath().toString());
  }
}
