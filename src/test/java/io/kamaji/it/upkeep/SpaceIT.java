package io.kamaji.it.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operator says of an etcd's space, and what it does about it. */
class SpaceIT {

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  @ParameterizedTest
  @ValueSource(strings = {Etcd.CURRENT, Etcd.OLD})
  void aFullEtcdIsLeftAloneUntilUpkeepIsAskedFor(String binary) {
    try (Etcd etcd = new Etcd(binary, TestHost.LOOPBACK, "--quota-backend-bytes=6000000")) {
      etcd.enableAuth();
      etcd.run("put", "kept", "data");
      etcd.fill();
      String name = TestHost.uniqueName("full");
      SANDBOX.addDataStore(name, etcd.spec());

      Resources.DATASTORES.awaitCondition(name, DataStoreStatus.HAS_ROOM, "NearlyFull");
      JsonNode space = Resources.DATASTORES.get(name).at("/status/space");
      assertThat(space.path("quota").asLong()).isEqualTo(6_000_000);
      assertThat(space.path("inUse").asLong()).isGreaterThan(1_000_000);
      assertThat(space.path("revision").asLong()).isGreaterThan(2);
      assertThat(SANDBOX.operator().metrics())
          .contains(
              "kamaji_datastore_quota_bytes{datastore_name=\"%s\",} 6000000.0".formatted(name));
      assertThat(etcd.run("alarm", "list")).contains("NOSPACE");

      Resources.DATASTORES.patch(name, "{spec: {upkeep: true}}");

      Resources.DATASTORES.awaitCondition(name, DataStoreStatus.HAS_ROOM, "HasRoom");
      Resources.DATASTORES.awaitCondition(name, DataStoreStatus.ALARM_FREE, "NoAlarms");
      etcd.run("put", "afterwards", "data");
      assertThat(etcd.keys("")).contains("kept", "filler");
      Resources.DATASTORES.erase(name);
    }
  }

  @Test
  void aMemberThatGivesItsStatusButFailsReadsIsNotHealthy() {
    try (Etcd etcd = new Etcd(Etcd.CURRENT);
        Etcd learner = etcd.addLearner()) {
      ObjectNode spec = etcd.spec();
      spec.withArray("endpoints").add(learner.address.toString());
      Resources.DATASTORES.create(
          Manifests.dataStore("ailing", SANDBOX.namespace, "none", List.of()).set("spec", spec));

      Resources.DATASTORES.awaitCondition("ailing", DataStoreStatus.REACHABLE, "SomeEndpointsDown");
      assertThat(
              Resources.DATASTORES
                  .awaitCondition("ailing", DataStoreStatus.MEMBERS_HEALTHY, "MemberUnhealthy")
                  .path("message")
                  .asText())
          .contains(learner.address.toString(), "still joining");
      Resources.DATASTORES.erase("ailing");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {tenantCeiling: -1} | spec.tenantCeiling
          {tenantCeiling: lots} | spec.tenantCeiling
          {drain: {concurrency: 0}} | spec.drain.concurrency
          {drain: {removeCopiesAfter: 1d}} | spec.drain.removeCopiesAfter
          """)
  void aSettingThatCannotWorkIsRefused(String spec, String complaint) {
    JsonNode store =
        Manifests.dataStore("odd", SANDBOX.namespace, "any", List.of(TestHost.freeAddress()));
    assertThat(
            Resources.DATASTORES
                .tryCreate(Manifests.merged(store, "{spec: " + spec + "}"))
                .refusal())
        .contains(complaint);
  }
}
