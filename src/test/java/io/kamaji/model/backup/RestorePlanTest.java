package io.kamaji.model.backup;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.rights.Right;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestorePlanTest {
  private static final KeyRing.Key ARCHIVED_KEY = new KeyRing.Key("archived", "YQ==");
  private static final String OWN_ENCRYPTION =
      "spec: {controlPlane: {deployment: {extraArgs: {apiServer:"
          + " ['--encryption-provider-config=/own']}}}}";
  private static final String EXPOSED =
      """
      spec:
        dataStoreSchema: chosen
        dataStoreUsername: chosen
        dataStoreOverrides: [{resource: /events, dataStore: events}]
        controlPlane: {service: {serviceType: LoadBalancer}}
        networkProfile: {loadBalancerClass: metal}
      """;

  private final Map<String, Map<String, String>> secrets = new HashMap<>();
  private final TenantRestore restore = new TenantRestore();
  private String archivedSpec = "{}";
  private boolean boundToPath;

  RestorePlanTest() {
    restore.setMetadata(
        Manifests.resource("metadata: {name: undo, uid: restore-uid}").getMetadata());
    ask("tenant: alpha");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # restore's spec     | into the original | original lives elsewhere | PKI
          newPKI: false        | true              | false                    | Kept
          newPKI: false        | true              | true                     | Kept
          newPKI: false        | false             | false                    | Archived
          newPKI: false        | false             | true                     | New
          newPKI: true         | false             | false                    | New
          fromNamespace: other | false             | false                    | New
          fromNamespace: other | true              | false                    | New
          """)
  void twoLivingClustersNeverShareACa(
      String spec, boolean intoOriginal, boolean livesElsewhere, Pki expected) {
    ask("tenant: alpha, " + spec);

    assertThat(plan().pki(intoOriginal, livesElsewhere)).isEqualTo(expected);
  }

  @Test
  void theOriginalCannotGetANewPki() {
    ask("tenant: alpha, newPKI: true");

    assertThatThrownBy(() -> plan().pki(true, false)).isInstanceOf(Refused.class);
  }

  @Test
  void theOriginalIsKnownByItsUidOrItsOwnKeysButNotByItsCa() {
    SecretData keys =
        SecretData.EMPTY.with("ca.key", "a").with("sa.key", "b").with("front-proxy-ca.key", "c");
    ArchiveContents.PKI.forEach(secret -> secrets.put(secret.component(), keys.encoded()));
    TenantControlPlane recreated = Manifests.resource("metadata: {uid: another}");

    assertThat(plan().isOriginal(Manifests.resource(), secret -> SecretData.EMPTY)).isTrue();
    assertThat(ArchiveContents.PKI)
        .filteredOn(
            kept ->
                plan().isOriginal(recreated, secret -> secret == kept ? keys : SecretData.EMPTY))
        .containsExactlyInAnyOrder(TenantSecret.SERVICE_ACCOUNT, TenantSecret.FRONT_PROXY_CA);
  }

  @Test
  void anArchiveNeedsUsableKeysAndTheRestoresNamespace() {
    ArchiveContents.PKI.forEach(
        secret ->
            secrets.put(
                secret.component(),
                roots(true).content(secret).next(SecretData.EMPTY, false).encoded()));
    assertThatCode(() -> plan().checkArchive(roots(false))).doesNotThrowAnyException();

    secrets.remove(TenantSecret.CA.component());
    assertThatThrownBy(() -> plan().checkArchive(roots(false)))
        .hasMessageContaining("keys cannot be used");

    ask("tenant: alpha, fromNamespace: other");
    assertThatThrownBy(() -> plan().checkArchive(roots(false)))
        .hasMessageContaining("another namespace");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {kubernetes: {version: v1.33.0}} |
          {kubernetes: {version: v1.34.3}} |
          {kubernetes: {version: v1.32.3}} | that minor version or the next
          {kubernetes: {version: v1.35.0}} | that minor version or the next
          {networkProfile: {serviceCidrs: [10.200.0.0/16], dnsServiceIPs: [10.200.0.10]}} | serviceCidrs lacks
          {dataStoreOverrides: [{resource: /events, dataStore: b}]} |
          {dataStoreOverrides: [{resource: /pods, dataStore: b}]}   | an archive holds one store
          """)
  void theTargetMustBeAbleToServeTheData(String spec, String refusal) {
    assertThat(refusalOf(Manifests.tenant("spec: " + spec), DataStoreSpec.Kind.etcd))
        .matches(refusal == null ? "" : ".*" + refusal + ".*");
  }

  @Test
  void aRestoreDoesNotMoveAnExistingTenant() {
    ask("tenant: alpha, dataStore: other");

    assertThat(refusalOf(Manifests.tenant(), DataStoreSpec.Kind.etcd))
        .contains("in another DataStore");
  }

  @Test
  void valuesThatAreBoundToTheirPathNeedTheSameSchemaOnEtcd() {
    Tenant sameSchema = Manifests.tenant("spec: {dataStoreSchema: archived}");
    assertThat(refusalOf(Manifests.tenant(), DataStoreSpec.Kind.MySQL)).isEmpty();

    boundToPath = true;

    assertThat(refusalOf(sameSchema, DataStoreSpec.Kind.etcd)).isEmpty();
    assertThat(refusalOf(sameSchema, DataStoreSpec.Kind.MySQL)).contains("only go to etcd");
    assertThat(refusalOf(Manifests.tenant(), DataStoreSpec.Kind.etcd))
        .contains("schema \"archived\"");
    assertThat(specOf(Pki.Archived, false).path("dataStoreSchema").asText()).isEqualTo("archived");
  }

  @Test
  void theTargetMustBeAbleToDecryptTheData() {
    archivedSpec = OWN_ENCRYPTION;
    assertThat(refusalOf(Manifests.tenant(), DataStoreSpec.Kind.etcd)).contains("needs that flag");
    assertThat(refusalOf(Manifests.tenant(OWN_ENCRYPTION), DataStoreSpec.Kind.etcd)).isEmpty();

    archiveAnEncryptionKey();
    assertThat(refusalOf(Manifests.tenant(OWN_ENCRYPTION), DataStoreSpec.Kind.etcd))
        .contains("cannot stand beside");
  }

  @Test
  void aSuccessorStartsHeldWithTheOriginalsNamesLabelsAndAddress() {
    archivedSpec = EXPOSED;

    TenantControlPlane tenant = plan().newTenant(Pki.Archived, true);

    assertThat(tenant.getMetadata().getAnnotations())
        .isEqualTo(Map.of(Annotations.RESTORING, "undo/restore-uid"));
    assertThat(tenant.getMetadata().getLabels()).isEqualTo(Map.of("team", "blue"));
    assertThat(tenant.getSpec().dataStoreUsername()).isEqualTo("chosen");
    assertThat(tenant.getSpec().dataStoreOverrides()).hasSize(1);
    assertThat(tenant.getSpec().controlPlane().service().loadBalancerIP()).isEqualTo("192.0.2.7");
    assertThat(plan().clients(Pki.Archived, true, false))
        .contains(new RestoreStatus.Clients("192.0.2.7:6443", true, true));
    assertThat(plan().newTenant(Pki.Archived, false).getSpec().dataStoreSchema())
        .as("a taken schema")
        .isNull();
  }

  @Test
  void aCopyTakesNothingThatIsTheOriginals() {
    archivedSpec = EXPOSED;
    ask("tenant: copy, dataStore: other");

    JsonNode spec = specOf(Pki.New, true);

    assertThat(spec.toString()).doesNotContain("chosen", "metal", "192.0.2.7", "/events");
    assertThat(spec.at("/controlPlane/service/serviceType").asText()).isEqualTo("ClusterIP");
    assertThat(spec.path("dataStore").asText()).isEqualTo("other");
    assertThat(plan().newTenant(Pki.New, true).getMetadata().getLabels()).isEmpty();
    assertThat(plan().clients(Pki.New, true, false)).isEmpty();
  }

  @Test
  void anArchiveLendsItsAuthorNoRights() {
    restore.getMetadata().getAnnotations().put(Right.DEPLOYMENTS.lackingAnnotation(), "true");
    assertThat(plan().newTenant(Pki.Archived, true).getMetadata().getAnnotations())
        .containsEntry(Annotations.PODS_RESTRICTED, "true");

    archivedSpec = "spec: {controlPlane: {deployment: {serviceAccountName: admin}}}";

    assertThatThrownBy(() -> plan().newTenant(Pki.Archived, true))
        .isInstanceOf(Refused.class)
        .hasMessageContainingAll("serviceAccountName", "may not create deployments");
  }

  @Test
  void everyTargetReadsTheArchivesKeyButOnlyASuccessorWritesWithIt() {
    KeyRing.Key own = new KeyRing.Key("own", "Yg==");
    KeyRing.Key fresh = new KeyRing.Key("fresh", "Yw==");
    assertThat(plan().ring(KeyRing.NONE, Pki.New, () -> fresh)).isEqualTo(KeyRing.NONE);

    archiveAnEncryptionKey();

    assertThat(plan().ring(KeyRing.NONE, Pki.Archived, () -> fresh))
        .isEqualTo(new KeyRing(List.of(ARCHIVED_KEY), "archived", "archived", false));
    assertThat(plan().ring(KeyRing.NONE, Pki.New, () -> fresh))
        .isEqualTo(new KeyRing(List.of(fresh, ARCHIVED_KEY), "fresh", "fresh", false));
    assertThat(plan().ring(KeyRing.startingWith(own), Pki.Kept, () -> fresh))
        .isEqualTo(new KeyRing(List.of(own, ARCHIVED_KEY), "own", "own", false));
  }

  @Test
  void onlyTheLeasesOfApiServersAreLeftOut() {
    assertThat(
            List.of(
                "masterleases/a",
                "peerserverleases/a",
                "leases/kube-system/apiserver-a",
                "leases/kube-system/kube-scheduler",
                "pods/default/a"))
        .filteredOn(key -> RestorePlan.restores("/registry/" + key))
        .containsExactly("leases/kube-system/kube-scheduler", "pods/default/a");
  }

  private void ask(String spec) {
    restore.setSpec(Manifests.object("spec: {" + spec + "}", TenantRestore.class).getSpec());
  }

  private void archiveAnEncryptionKey() {
    secrets.put(
        TenantSecret.ENCRYPTION.component(),
        new EncryptionSecret(SecretData.EMPTY).with(KeyRing.startingWith(ARCHIVED_KEY)).encoded());
  }

  private RestorePlan plan() {
    ArchiveManifest archive =
        new ArchiveManifest(
            NOW.toString(),
            "team",
            "alpha",
            Manifests.resource().getMetadata().getUid(),
            Map.of("team", "blue"),
            Manifests.tree(archivedSpec).path("spec"),
            "v1.33.4",
            "default",
            DataStoreSpec.Kind.etcd,
            "archived",
            secrets,
            Map.of(),
            "192.0.2.7:6443",
            null);
    return new RestorePlan(restore, archive, boundToPath, /* hasStarted= */ true);
  }

  private JsonNode specOf(Pki pki, boolean namesAreFree) {
    return Json.tree(plan().newTenant(pki, namesAreFree).getSpec());
  }

  /** Empty if the target is accepted. */
  private String refusalOf(Tenant target, DataStoreSpec.Kind driver) {
    try {
      plan().checkTarget(target, driver);
      return "";
    } catch (Refused e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static RootKeys roots(boolean isNew) {
    return new RootKeys(
        "alpha",
        isNew,
        TestKeys.issuer(NOW),
        new Renewal(NOW, Duration.ofDays(1)),
        () -> TestKeys.RSA);
  }
}
