package io.kamaji.model.validation;

import static io.kamaji.model.Manifests.resource;
import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeRulesTest {
  private static final String PROVISIONED =
      "status: {storage: {dataStoreName: default, setup: {schema: s, user: u}}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "root",
        "a/b",
        "../a",
        "a b",
        "-a",
        "a,b",
        "0123456789012345678901234567890123456789012345678901234567890123"
      })
  void aNewTenantNeedsSafeNames(String name) {
    for (String field : List.of("dataStoreSchema", "dataStoreUsername")) {
      assertThatThrownBy(() -> ChangeRules.checkCreate(tenant(spec(field, "'" + name + "'"))))
          .hasMessageStartingWith("spec." + field + ": must");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"dataStoreSchema", "dataStoreUsername"})
  void theSpecCannotPointAwayFromTheData(String field) {
    assertThatThrownBy(
            () ->
                ChangeRules.checkUpdate(
                    resource(PROVISIONED), tenant(spec(field, "other")), List.of()))
        .hasMessageStartingWith("spec." + field + ":");
  }

  @Test
  void aTenantCanChooseAnotherStore() {
    assertThatNoException()
        .isThrownBy(
            () ->
                ChangeRules.checkUpdate(
                    resource(PROVISIONED), tenant(spec("dataStore", "other")), List.of()));
  }

  @Test
  void anEditOfASingularRangeThatWouldBeIgnoredIsRefused() {
    String list = spec("networkProfile.podCidrs", "[10.244.0.0/16]");

    assertThatThrownBy(
            () ->
                ChangeRules.checkUpdate(
                    resource(list),
                    tenant(list, spec("networkProfile.podCidr", "10.1.0.0/16")),
                    List.of()))
        .hasMessageStartingWith("spec.networkProfile.podCidr:");
  }

  @Test
  void namesComeFromTheRecordThenTheSpecThenTheSecretThenTheUid() {
    SecretData secret = SecretData.EMPTY.with("DB_SCHEMA", "kept\n").with("DB_USER", "kept");
    String annotated =
        "metadata: {annotations: {kamaji.clastix.io/datastore-schema: a,"
            + " kamaji.clastix.io/datastore-user: b}}";

    assertThat(
            StoreSecrets.names(
                new TenantStorageState(resource(PROVISIONED, annotated)),
                secret,
                DataStoreSpec.Kind.etcd))
        .isEqualTo(new StoreNames("s", "u"));
    assertThat(
            StoreSecrets.names(
                new TenantStorageState(resource(annotated)), secret, DataStoreSpec.Kind.etcd))
        .isEqualTo(new StoreNames("a", "b"));
    assertThat(
            StoreSecrets.names(
                new TenantStorageState(resource(spec("dataStoreUsername", "mine"))),
                secret,
                DataStoreSpec.Kind.etcd))
        .isEqualTo(new StoreNames("kept", "mine"));
    assertThat(
            StoreSecrets.names(
                    new TenantStorageState(resource()), SecretData.EMPTY, DataStoreSpec.Kind.etcd)
                .schema())
        .isEqualTo("11111111-2222-3333-4444-555555555555");
  }

  @Test
  void warnsOfIgnoredFlagsAndOfNoNodeRestriction() {
    assertThat(ChangeRules.warnings(tenant())).isEmpty();
    assertThat(
            ChangeRules.warnings(
                tenant(
                    spec(
                        "controlPlane.deployment.extraArgs.apiServer",
                        "[--disable-admission-plugins=NodeRestriction]"))))
        .singleElement()
        .asString()
        .contains("NodeRestriction");
    assertThat(
            ChangeRules.warnings(
                tenant(
                    spec("kubernetes.admissionControllers", "[NodeRestriction]"),
                    spec(
                        "controlPlane.deployment.extraArgs.apiServer",
                        "[--etcd-prefix=/x, --v=2]"))))
        .singleElement()
        .asString()
        .contains("extraArgs.apiServer: --etcd-prefix");
  }
}
