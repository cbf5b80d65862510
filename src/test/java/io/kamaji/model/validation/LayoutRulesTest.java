package io.kamaji.model.validation;

import static io.kamaji.api.datastore.DataStoreSpec.Kind.PostgreSQL;
import static io.kamaji.api.datastore.DataStoreSpec.Kind.etcd;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.model.Manifests;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.model.workload.PodInputs;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutRulesTest {
  private static final List<DataStore> STORES =
      List.of(Manifests.dataStore("second", etcd), Manifests.dataStore("third", etcd));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PostgreSQL | PostgreSQL | --v=1 | --etcd-prefix=/other | --etcd-prefix",
        "PostgreSQL | PostgreSQL | --etcd_prefix, /other | --v=1 | /other",
        "etcd | PostgreSQL | --etcd-prefix=/other | --etcd-prefix=/other | /registry",
        "etcd | etcd | \"--etcd-servers-overrides=/pods#https://a:1\" | --v=1 | /pods",
        "etcd | etcd | --encryption-provider-config=/a | --encryption-provider-config= | encrypted"
      })
  void aFlagThatHidesObjectsIsRefused(
      DataStoreSpec.Kind from, DataStoreSpec.Kind to, String old, String now, String words) {
    assertThatThrownBy(() -> LayoutRules.check(running(old, from), flagged(now), to, STORES))
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PostgreSQL | --v=1 | --etcd-prefix=registry/",
        "etcd | --v=1 | --etcd-prefix=/ignored",
        "etcd | --v=1 | --encryption-provider-config=/a",
        "etcd | --encryption-provider-config=/a | --encryption-provider-config=/b",
        "etcd | \"--etcd-servers-overrides=/pods#https://a:1\" |"
            + " \"--etcd-servers-overrides=/pods#https://a:1;https://b:1\""
      })
  void aFlagThatHidesNothingPasses(DataStoreSpec.Kind driver, String old, String now) {
    assertThatCode(() -> LayoutRules.check(running(old, driver), flagged(now), driver, STORES))
        .doesNotThrowAnyException();
  }

  @Test
  void anOverrideForEventsMayNotDisplaceTheUsersOwnFlag() {
    String flag = "\"--etcd-servers-overrides=/pods#https://a:1\"";
    Tenant both =
        Manifests.tenant(
            args(flag), "spec: {dataStoreOverrides: [{resource: /events, dataStore: second}]}");

    assertThatThrownBy(() -> LayoutRules.check(running(flag, etcd), both, etcd, STORES))
        .hasMessageContaining("/pods");
  }

  @Test
  void aStoreInUseMayGetNewEndpointsButNotAnotherStoresPlace() {
    Tenant tenant =
        Manifests.tenant(
            "metadata: {annotations: {kamaji.clastix.io/other-datastores: 'second,third'}}",
            "spec: {dataStoreOverrides: [{resource: /pods, dataStore: second}]}");

    LayoutRules.check(podsAt("https://renamed:1"), tenant, etcd, STORES);
    assertThatThrownBy(() -> LayoutRules.check(podsAt("https://third:1"), tenant, etcd, STORES))
        .hasMessageContaining("DataStore second");
  }

  @Test
  void thePodsOfASpecHaveItsLayout() {
    String flags = "--etcd-prefix=/own, --encryption-provider-config=/a";

    assertThatCode(
            () -> LayoutRules.check(running(flags, PostgreSQL), flagged(flags), PostgreSQL, STORES))
        .doesNotThrowAnyException();
  }

  private static StorageLayout podsAt(String url) {
    return new StorageLayout("/registry", Map.of("/pods", Set.of(url)), false);
  }

  private static StorageLayout running(String flags, DataStoreSpec.Kind driver) {
    PodInputs blank = PodInputs.blank(driver);
    return driver == etcd
        ? StorageLayout.of(flagged(flags).spec(), etcd, STORES)
        : StorageLayout.of(ControlPlaneDeployment.of(flagged(flags), blank));
  }

  private static Tenant flagged(String flags) {
    return Manifests.tenant(args(flags));
  }

  private static String args(String flags) {
    return Manifests.spec("controlPlane.deployment.extraArgs.apiServer", "[" + flags + "]");
  }
}
