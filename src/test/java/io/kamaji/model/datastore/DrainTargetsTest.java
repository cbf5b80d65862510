package io.kamaji.model.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.SpaceStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Conditions;
import io.kamaji.value.StoreHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DrainTargetsTest {

  private final List<DataStore> stores = new ArrayList<>();
  private final List<TenantControlPlane> tenants = new ArrayList<>();

  @Test
  void theEmptiestStoreOfTheSameDriverIsChosenUnlessTheDrainNamesOthers() {
    store("busy", "etcd", 0, "{}");
    store("idle", "etcd", 0, "{}");
    store("a-sql", "PostgreSQL", 0, "{tier: sql}");
    resident("busy", 1);

    assertThat(choose("{}", 1)).isEqualTo("idle");
    assertThat(choose("{targets: [busy]}", 1)).isEqualTo("busy");
    assertThat(choose("{selector: {matchLabels: {tier: sql}}}", 1)).isEqualTo("a-sql");
  }

  @Test
  void aTenantsOwnSelectorMustMatchToo() {
    store("east", "etcd", 0, "{zone: east}");
    store("west", "etcd", 0, "{zone: west}");
    String west = "{spec: {dataStoreSelector: {matchLabels: {zone: west}}}}";

    assertThat(choose("{}", 1, west)).isEqualTo("west");
    assertThatThrownBy(() -> choose("{targets: [east]}", 1, west))
        .hasMessageContaining("dataStoreSelector");
  }

  @Test
  void tenantsOnTheirWayCountAgainstTheTargetsRoom() {
    store("target", "etcd", 400, "{}");
    assertThat(choose("{}", 200)).isEqualTo("target");

    tenants.add(tenant("default", 200, "{spec: {dataStore: target}}"));
    assertThatThrownBy(() -> choose("{}", 200)).hasMessageContaining("70% of its quota");
  }

  @Test
  void aSoleTenantIsNotGivenANeighbourThatWouldPutItOverTheCeiling() {
    store("target", "etcd", 400, "{}");
    resident("target", 400);

    assertThatThrownBy(() -> choose("{}", 1)).hasMessageContaining("would bring in a ceiling");
  }

  private String choose(String drain, long bytes, String... edits) {
    DataStore source =
        Json.read(
            Manifests.yaml(
                "{metadata: {name: default}, spec: {driver: etcd, endpoints: ['default:1'], drain: %s}}"
                    .formatted(drain)),
            DataStore.class);
    return new DrainTargets(source, stores, tenants, (store, namespace) -> Optional.empty())
        .choose(tenant("default", bytes, edits));
  }

  /** A healthy one, with a quota of 1000 bytes. */
  private void store(String name, String driver, long inUse, String labels) {
    DataStore store =
        Json.read(
            Manifests.yaml(
                "{metadata: {name: %s, generation: 1, labels: %s}, spec: {driver: %s, endpoints: ['%1$s:1']}}"
                    .formatted(name, labels, driver)),
            DataStore.class);
    Conditions writer = new Conditions(List.of(), 1, Manifests.NOW);
    StoreHealth healthy =
        new StoreHealth(
            List.of(), true, List.of(), List.of(), true, Optional.empty(), Optional.empty());
    store.setStatus(
        new DataStoreStatus(
            1L,
            true,
            List.of(),
            StoreVerdicts.answering(healthy).entrySet().stream()
                .map(entry -> writer.of(entry.getKey(), entry.getValue()))
                .toList(),
            new SpaceStatus(inUse, inUse, 1000L, 1),
            null,
            List.of(),
            null,
            null));
    stores.add(store);
  }

  private void resident(String store, long bytes) {
    tenants.add(tenant(store, bytes, "{spec: {dataStore: " + store + "}}"));
  }

  private static TenantControlPlane tenant(String store, long bytes, String... edits) {
    String status =
        "{status: {storage: {dataStoreName: %s, setup: {schema: s, user: u}, usage: {bytes: %d}}}}"
            .formatted(store, bytes);
    return Manifests.resource(
        Stream.concat(Stream.of(status), Stream.of(edits)).toArray(String[]::new));
  }
}
