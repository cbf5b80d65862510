package io.kamaji.it.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.kube.write.CrdInstaller;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the operator does to its CRDs when it starts. */
@Tag("slow")
class CrdInstallIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String OLDER =
      "[{op: remove, path: /spec/versions/0/additionalPrinterColumns/0}]";

  @AfterEach
  void restore() {
    Crds.install();
  }

  @Test
  void appliesThoseThatAreAbsentOrDifferentAndThenNoMore() {
    Crds.remove(Crds.DATASTORE);
    Crds.remove(Crds.GENERATOR);
    Crds.remove(Crds.TEMPLATE);
    Resources.CRDS.patch(Crds.TENANT, OLDER);
    Resources.CRDS.patch(Crds.TENANT, "{metadata: {labels: null}}");
    Resources.CRDS.patch(
        Crds.TENANT,
        "{metadata: {annotations: {helm.sh/resource-policy: null, cert-manager.io/inject-ca-from:"
            + " a/b}}}");
    int atFirst = crdWrites();

    startAndStop();

    for (JsonNode crd : Crds.all()) {
      assertThat(Resources.CRDS.get(Manifests.nameOf(crd)).path("spec"))
          .isEqualTo(crd.path("spec"));
      assertThat(Resources.CRDS.get(Manifests.nameOf(crd)).at("/metadata/annotations").toString())
          .contains("\"helm.sh/resource-policy\":\"keep\"")
          .doesNotContain("cert-manager");
      assertThat(TestHost.read(Path.of("kubernetes/crds", Manifests.nameOf(crd) + ".yaml")))
          .startsWith(CrdInstaller.digestLine(Resources.CRDS.get(Manifests.nameOf(crd))));
    }
    int afterInstalling = crdWrites();
    assertThat(afterInstalling).isGreaterThan(atFirst);

    startAndStop();

    assertThat(crdWrites()).isEqualTo(afterInstalling);
  }

  @Test
  void leavesThemWhenToldTo() {
    JsonNode older = Resources.CRDS.patch(Crds.TENANT, OLDER).path("spec");
    JsonNode olderGenerator = Resources.CRDS.patch(Crds.GENERATOR, OLDER).path("spec");

    startAndStop("--install-crds=false");

    assertThat(Resources.CRDS.get(Crds.TENANT).path("spec")).isEqualTo(older);
    assertThat(Resources.CRDS.get(Crds.GENERATOR).path("spec")).isEqualTo(olderGenerator);
  }

  @Test
  void startsWithoutTheGeneratorsAndTakesThemUpWhenTheyCome() {
    Crds.remove(Crds.GENERATOR);

    try (OperatorProcess operator = SANDBOX.start("--leader-elect=false", "--install-crds=false")) {
      operator.daemon.awaitUntil(() -> operator.daemon.log().contains("lacks their CRD"));
      assertThat(Resources.CRDS.exists(Crds.GENERATOR)).isFalse();

      Crds.install();
      TestGenerator generator = TestGenerator.create("late", "{}");

      generator.awaitCounts(0, 0);
      generator.delete();
    }
  }

  @Test
  void takesTheGeneratorsUpAgainAfterTheirCrdHasGoneAndComeBack() {
    try (OperatorProcess operator = SANDBOX.start("--leader-elect=false", "--install-crds=false")) {
      operator.daemon.awaitUntil(() -> TestGenerator.passes(operator) > 0);
      Crds.remove(Crds.GENERATOR);
      operator.daemon.awaitUntil(() -> operator.daemon.log().contains("lacks their CRD"));

      Crds.install();
      TestGenerator generator = TestGenerator.create("again", "{}");

      generator.awaitCounts(0, 0);
      generator.delete();
    }
  }

  /** The generators' CRD follows readiness, and precedes the first pass over them. */
  private static void startAndStop(String... flags) {
    String[] all =
        Stream.concat(Stream.of("--leader-elect=false"), Stream.of(flags)).toArray(String[]::new);
    try (OperatorProcess operator = SANDBOX.start(all)) {
      operator.daemon.awaitUntil(() -> TestGenerator.passes(operator) > 0);
    }
  }

  private static int crdWrites() {
    return ApiServer.operatorWrites().stream()
        .filter(path -> path.startsWith(Resources.CRDS.path()))
        .toList()
        .size();
  }
}
