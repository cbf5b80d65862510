package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.RightsWebhooks;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code kubectl replace}, which sends a manifest without anything that was filled in later. */
class ReplaceIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  @BeforeAll
  static void registerTheChartsWebhooks() {
    RightsWebhooks.register(SANDBOX);
  }

  @Test
  void theManifestThatCreatedATenantChangesNothing() {
    JsonNode manifest =
        Manifests.merged(
            Manifests.tenant("same"),
            "{metadata: {annotations: {%s: 'true'}}}".formatted(Annotations.START_EMPTY));
    TestTenant tenant = SANDBOX.create(manifest);
    tenant.awaitSettled();
    JsonNode before = tenant.get();

    JsonNode after = Manifests.yaml(replace(manifest).text());

    assertThat(before.at("/metadata/annotations").has(Annotations.START_EMPTY + "-used")).isTrue();
    for (String part : new String[] {"generation", "annotations", "finalizers"}) {
      assertThat(after.path("metadata").path(part)).isEqualTo(before.path("metadata").path(part));
    }
    assertThat(after.path("spec")).isEqualTo(before.path("spec"));
  }

  @Test
  void anEditedManifestKeepsTheNamesOfTheDataAndDropsWhatItsAuthorAdded() {
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant("edited", "{dataStoreSchema: a, dataStoreUsername: b}"));
    tenant.awaitSettled();
    tenant.patch(TestTenant.PAUSE);

    JsonNode after =
        Manifests.yaml(
            replace(Manifests.tenant("edited", "{controlPlane: {deployment: {replicas: 5}}}"))
                .text());

    JsonNode expected =
        Manifests.yaml(
            "{dataStore: default, dataStoreSchema: a, dataStoreUsername: b,"
                + " controlPlane: {deployment: {replicas: 5}}}");
    assertThat(Manifests.partOf(after.path("spec"), expected)).isEqualTo(expected);
    assertThat(after.at("/metadata/annotations").has(Annotations.PAUSED)).isFalse();
    assertThat(replace(Manifests.tenant("edited", "{dataStoreSchema: c}")).refusal())
        .contains("dataStoreSchema cannot be changed");
  }

  @Test
  void aManifestWithTheNamesOfTheDataAndItsOwnFinalizerKeepsTheOperatorsRecords() {
    JsonNode manifest =
        Manifests.merged(
            Manifests.tenant(
                "complete", "{dataStore: default, dataStoreSchema: d, dataStoreUsername: e}"),
            "{metadata: {finalizers: [example.com/mine], annotations: {%s: 'true'}}}"
                .formatted(Annotations.START_EMPTY));
    TestTenant tenant = SANDBOX.create(manifest);
    tenant.awaitSettled();
    JsonNode before = tenant.get().path("metadata");

    JsonNode after = Manifests.yaml(replace(manifest).text()).path("metadata");

    tenant.patch("{metadata: {finalizers: [finalizer.kamaji.clastix.io]}}");
    assertThat(after.path("annotations")).isEqualTo(before.path("annotations"));
    assertThat(after.path("finalizers")).isEqualTo(before.path("finalizers"));
  }

  /** kubectl reads the version first, and gives up if the operator writes in between. */
  private static CommandResult replace(JsonNode manifest) {
    AtomicReference<CommandResult> last = new AtomicReference<>();
    eventually(
        () -> {
          last.set(
              ApiServer.kubectl(
                  manifest.toString(),
                  "replace",
                  "--namespace=" + SANDBOX.namespace,
                  "--output=json",
                  "--filename=-"));
          assertThat(last.get().stderr()).doesNotContain("(Conflict)");
        });
    return last.get();
  }
}
