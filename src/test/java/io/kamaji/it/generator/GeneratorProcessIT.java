package io.kamaji.it.generator;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** KubeconfigGenerators when the process starts, takes over from Kamaji, or has none to serve. */
@Tag("slow")
class GeneratorProcessIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private final String name = TestHost.uniqueName("gen");

  @BeforeAll
  static void addStore() {
    SANDBOX.addDataStore(Sandbox.DEFAULT_STORE, List.of(Etcd.shared(Etcd.CURRENT).address));
  }

  @AfterEach
  void deleteGenerators() {
    TestGenerator.deleteAll();
  }

  @Test
  void aRestartWritesNothingButDeletesWhatLostItsGeneratorMeanwhile() {
    TestTenant tenant;
    TestGenerator generator;
    try (OperatorProcess first = start()) {
      tenant = SANDBOX.settledTenant(TestHost.uniqueName("tenant"));
      generator = TestGenerator.create(name, "{}");
      generator.select(tenant);
      generator.awaitCounts(1, 1);
      first.daemon.stop();
    }
    List<String> writes = writesAbout(name);
    assertThat(writes).isNotEmpty();
    JsonNode secret = generator.secret(tenant);

    try (OperatorProcess second = start()) {
      TestGenerator.awaitEarlierPasses();
      assertThat(writesAbout(name)).isEqualTo(writes);
      assertThat(generator.secret(tenant)).isEqualTo(secret);
      second.daemon.stop();
    }

    generator.delete();
    try (OperatorProcess third = start()) {
      third.daemon.awaitUntil(() -> !generator.hasSecret(tenant));
    }
  }

  @Test
  void kamajisSecretsAreAdoptedAsTheyAreAndItsLeftoversStay() {
    TestTenant tenant;
    TestGenerator living = TestGenerator.create(name, "{}");
    TestGenerator gone = TestGenerator.create(name + "-gone", "{}");
    try (OperatorProcess first = start()) {
      tenant = SANDBOX.settledTenant(TestHost.uniqueName("tenant"));
      for (TestGenerator generator : List.of(living, gone)) {
        generator.select(tenant);
        generator.awaitCounts(1, 1);
      }
      first.daemon.stop();
    }
    String asKamajis = "{metadata: {labels: {kamaji.clastix.io/project: null}}}";
    JsonNode data = SANDBOX.secrets.patch(living.secretName(tenant), asKamajis).path("data");
    JsonNode leftover = SANDBOX.secrets.patch(gone.secretName(tenant), asKamajis);
    gone.delete();

    try (OperatorProcess second = start()) {
      TestGenerator.awaitEarlierPasses();
      assertThat(living.secret(tenant).path("data")).isEqualTo(data);

      living.delete();
      second.daemon.awaitUntil(() -> !living.hasSecret(tenant));
      assertThat(gone.secret(tenant)).isEqualTo(leftover);
    }
  }

  @Test
  void withNoGeneratorNothingIsDoneAndNoNamespaceWatched() {
    // To delete what the other tests' generators left would be work.
    SANDBOX.secrets.list().stream()
        .filter(secret -> secret.at("/metadata/labels").has("kamaji.clastix.io/managed-by"))
        .forEach(secret -> SANDBOX.secrets.delete(Manifests.nameOf(secret)));
    int apiServersOwn = namespaceWatches();
    try (OperatorProcess operator = start()) {
      operator.daemon.awaitUntil(() -> TestGenerator.passes(operator) > 0);

      SANDBOX.settledTenant(TestHost.uniqueName("tenant"));
      assertThat(TestGenerator.passes(operator)).isOne();
      assertThat(namespaceWatches()).isEqualTo(apiServersOwn);

      TestGenerator generator =
          TestGenerator.create(name, "{namespaceSelector: {matchLabels: {a: b}}}");
      eventually(() -> assertThat(namespaceWatches()).isEqualTo(apiServersOwn + 1));
      generator.delete();
      eventually(() -> assertThat(namespaceWatches()).isEqualTo(apiServersOwn));
    }
  }

  @Test
  void kamajisSecondCommandStaysHealthyWithoutAnyCluster() {
    HostPort probes = TestHost.freeAddress();
    HostPort metrics = TestHost.freeAddress();
    String executable = System.getenv("KAMAJI_EXECUTABLE");
    List<String> command =
        new ArrayList<>(
            executable != null
                ? List.of(executable)
                : List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-jar",
                    "target/quarkus-app/quarkus-run.jar"));
    command.addAll(
        List.of(
            "kubeconfig-generator",
            "--health-probe-bind-address=" + probes,
            "--metrics-bind-address",
            metrics.toString(),
            "--leader-elect=true",
            "--controller-reconcile-timeout=30s",
            "--cache-resync-period=10h",
            "--pod-namespace=any",
            "--certificate-expiration-deadline=48h",
            "--zap-devel",
            "--zap-time-encoding=iso8601"));

    try (Daemon daemon = new Daemon("generator", command, Map.of())) {
      daemon.awaitUntil(() -> daemon.log().contains("can be removed"));

      assertThat(Http.plain(probes).get("/healthz").code()).isEqualTo(200);
      assertThat(Http.plain(probes).get("/readyz?verbose").code()).isEqualTo(200);
      assertThat(Http.plain(probes).get("/metrics").code()).isEqualTo(404);
      assertThat(Http.plain(metrics).get("/metrics").code()).isEqualTo(200);
      daemon.stop();
    }
  }

  private static OperatorProcess start() {
    return SANDBOX.start("--leader-elect=false", "--datastore=" + Sandbox.DEFAULT_STORE);
  }

  private static List<String> writesAbout(String generator) {
    return ApiServer.operatorWrites().stream().filter(path -> path.contains(generator)).toList();
  }

  private static int namespaceWatches() {
    return ApiServer.HTTP
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("apiserver_longrunning_requests{"))
        .filter(line -> line.contains("resource=\"namespaces\"") && line.contains("\"WATCH\""))
        .mapToInt(line -> Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
