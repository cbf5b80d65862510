package io.kamaji.it.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which DataStore a tenant gets. The stores of a pool are other names for one etcd. */
class PlacementIT {
  @RegisterExtension static final Sandbox sandbox = Sandbox.withOperator();

  private final String pool = TestHost.uniqueName("pool");

  @Test
  void aSelectorGetsTheLeastLoadedHealthyMatchOnce() {
    sandbox.addDataStore(pool + "-a", List.of(TestHost.freeAddress()));
    Resources.DATASTORES.patch(pool + "-a", label());
    Resources.DATASTORES.awaitCondition(pool + "-a", DataStoreStatus.REACHABLE, "Unreachable");
    String busy = store("b", "{}");
    String idle = store("c", "{}");
    naming(busy).awaitSettled();

    TestTenant placed = selecting();
    placed.awaitSettled();
    assertThat(storeOf(placed)).isEqualTo(idle);
    assertThat(placed.events())
        .filteredOn(event -> event.path("reason").asText().equals("Placed"))
        .singleElement()
        .satisfies(event -> assertThat(event.path("message").asText()).contains(idle));

    store("d", "{}");
    Resources.DATASTORES.patch(idle, "{metadata: {labels: null}, spec: {closed: true}}");
    placed.patch("{spec: {controlPlane: {deployment: {replicas: 2}}}}");
    placed.awaitSettled();
    assertThat(storeOf(placed)).isEqualTo(idle);
  }

  @Test
  void tenantsThatArriveTogetherAreSpreadAndNoCapIsPassed() {
    String small = store("a", "{maxTenants: 1}");
    String large = store("b", "{maxTenants: 2}");
    List<TestTenant> first = Stream.generate(this::selecting).limit(3).toList();
    first.forEach(TestTenant::awaitSettled);
    assertThat(first).map(PlacementIT::storeOf).containsExactlyInAnyOrder(small, large, large);

    TestTenant late = selecting();
    assertThat(late.awaitWaiting("NoDataStoreMatches"))
        .contains(small + " has reached its maxTenants of 1", large + " has reached");

    String freed = storeOf(first.get(0));
    sandbox.tenants.delete(first.get(0).name());
    late.awaitSettled();
    assertThat(storeOf(late)).isEqualTo(freed);
  }

  @Test
  void withNoMatchATenantWaitsAndDoesNotFallBackOnTheDefault() {
    TestTenant tenant = selecting();
    assertThat(tenant.awaitWaiting("NoDataStoreMatches")).contains("spec.dataStoreSelector");
    assertThat(tenant.get().path("spec").has("dataStore")).isFalse();

    String match = store("a", "{}");
    tenant.awaitSettled();
    assertThat(storeOf(tenant)).isEqualTo(match);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{closed: true}  | {closed: false} | DataStoreClosed | is closed to new tenants",
        "{maxTenants: 1} | {maxTenants: 2} | DataStoreFull   | has reached its maxTenants of 1"
      })
  void aStoreWithoutRoomKeepsItsTenantsAndTakesNoMore(
      String shut, String open, String reason, String cause) {
    String store = store("a", "{}");
    TestTenant seated = naming(store);
    seated.awaitSettled();
    sandbox.addDataStore(pool, Etcd.shared(Etcd.OLD).spec());
    TestTenant mover = naming(pool);
    mover.awaitSettled();
    Resources.DATASTORES.patch(store, "{spec: " + shut + "}");

    JsonNode newcomer = Manifests.tenant(TestHost.uniqueName("new"), "{dataStore: " + store + "}");
    assertThat(sandbox.tenants.tryCreate(newcomer).refusal()).contains("spec.dataStore", cause);
    assertThat(
            sandbox
                .tenants
                .tryPatch(mover.name(), Manifests.yaml("{spec: {dataStore: " + store + "}}"))
                .refusal())
        .contains("spec.dataStore", cause);

    seated.patch("{spec: {controlPlane: {deployment: {replicas: 2}}}}");
    seated.awaitSettled();
    TestTenant unchecked = sandbox.create(Manifests.merged(newcomer, Webhooks.UNCHECKED));
    assertThat(unchecked.awaitWaiting(reason)).contains(cause);
    assertThat(Etcd.shared(Etcd.CURRENT).users())
        .doesNotContain(unchecked.get().at("/metadata/uid").asText());

    Resources.DATASTORES.patch(store, "{spec: " + open + "}");
    unchecked.awaitSettled();
  }

  @Test
  void aSelectorThatCannotBeReadIsRefused() {
    assertThat(
            sandbox
                .tenants
                .tryCreate(
                    Manifests.tenant(
                        "odd",
                        "{dataStoreSelector: {matchExpressions: [{key: a, operator: Near}]}}"))
                .refusal())
        .contains("spec.dataStoreSelector");
  }

  private String store(String suffix, String spec) {
    String name = pool + "-" + suffix;
    sandbox.addDataStore(name, Manifests.merged(Etcd.shared(Etcd.CURRENT).spec(), spec));
    Resources.DATASTORES.patch(name, label());
    return name;
  }

  private String label() {
    return "{metadata: {labels: {pool: " + pool + "}}}";
  }

  private TestTenant selecting() {
    return sandbox.create(
        Manifests.tenant(
            TestHost.uniqueName("placed"),
            "{dataStoreSelector: {matchLabels: {pool: " + pool + "}}}"));
  }

  private static TestTenant naming(String store) {
    return sandbox.create(
        Manifests.tenant(TestHost.uniqueName("named"), "{dataStore: " + store + "}"));
  }

  private static String storeOf(TestTenant tenant) {
    JsonNode stored = tenant.get();
    assertThat(stored.at("/status/storage/dataStoreName")).isEqualTo(stored.at("/spec/dataStore"));
    return stored.at("/spec/dataStore").asText();
  }
}
