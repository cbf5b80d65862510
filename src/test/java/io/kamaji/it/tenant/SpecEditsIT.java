package io.kamaji.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.accidents.Operation;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.RandomSeed;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.NormalizedTenant;
import io.kamaji.it.support.tenant.TestTenant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any chain of valid edits ends in the objects that its last spec gives afresh. Keys are the
 * exception: they keep their algorithm, and a certificate its old names until it is next issued.
 */
class SpecEditsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final int EDITS = 25;
  private static final String SERVING = "api-server-certificate";

  private record Snapshots(Map<String, String> awake, Map<String, String> asleep) {}

  @Test
  void oneChain() {
    endsAsIfCreatedAfresh(RandomSeed.random(1));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("moreChains")
  void manyChains(int chain) {
    endsAsIfCreatedAfresh(RandomSeed.random(chain));
  }

  static IntStream moreChains() {
    return IntStream.range(2, 14);
  }

  private static void endsAsIfCreatedAfresh(Random random) {
    List<String> edits =
        TestHost.read(Path.of("src/test/resources/it/spec-edits.txt"))
            .lines()
            .filter(line -> line.startsWith("{"))
            .toList();
    TestTenant edited = SANDBOX.settledTenant(TestHost.uniqueName("edited"));
    List<String> chain = new ArrayList<>();
    for (int tries = 0; chain.size() < EDITS; tries++) {
      assertThat(tries).as("tries at valid edits").isLessThan(2 * EDITS);
      String edit = "{spec: " + edits.get(random.nextInt(edits.size())) + "}";
      if (SANDBOX.tenants.tryPatch(edited.name(), Manifests.yaml(edit)).isSuccess()) {
        edited.patch(edit);
        chain.add(edit);
        // The others race with the pass for the edit before.
        if (random.nextInt(4) > 0) {
          edited.awaitSettled();
        }
      }
    }
    ObjectNode manifest = Manifests.tenant(TestHost.uniqueName("afresh"));
    manifest.set("spec", edited.get().get("spec"));

    Snapshots actual = normalize(edited);
    Snapshots expected = normalize(SANDBOX.create(manifest));

    String story = String.join("\n", chain);
    assertThat(actual.awake()).as(story).containsExactlyEntriesOf(expected.awake());
    assertThat(actual.asleep()).as(story).containsExactlyEntriesOf(expected.asleep());
  }

  /** Removes the tenant, since the next may ask for the same node port. */
  private static Snapshots normalize(TestTenant tenant) {
    tenant.awaitSettled();
    // It is recorded by the pass after the one that made the Deployment.
    Eventually.patiently().until(() -> tenant.secret("datastore-claim").has("layout"));
    Map<String, String> awake = new NormalizedTenant(tenant, tenant.uid()).objects();
    // What old pods may still mount stays until the rollout ends, which here takes sleep.
    awake.keySet().removeIf(name -> name.contains("konnectivity") || name.endsWith(SERVING));

    tenant.rotate(SERVING);
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    Eventually.patiently().until(() -> Operation.ROTATE_LEAVES.isDone(tenant));
    Map<String, String> asleep = new NormalizedTenant(tenant, tenant.uid()).objects();

    SANDBOX.tenants.delete(tenant.name());
    SANDBOX.tenants.awaitGone(tenant.name());
    tenant.collectGarbage();
    return new Snapshots(awake, asleep);
  }
}
