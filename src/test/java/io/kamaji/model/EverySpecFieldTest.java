package io.kamaji.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.Json;
import io.kamaji.model.addon.AddonManifests;
import io.kamaji.model.addon.AddonSource;
import io.kamaji.model.addon.AddonVariables;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.exposure.Routes;
import io.kamaji.model.sleep.SleepPolicy;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tunnel.TunnelAgent;
import io.kamaji.model.validation.Defaults;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.view.Rendering;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.model.workload.Kine;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.model.workload.Scraping;
import io.kamaji.model.workload.StoreWiring;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import io.kamaji.value.addon.AddonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No field of the spec is ignored: each changes what is rendered, or the user is told. */
class EverySpecFieldTest {
  private static final String EVERY_SECTION =
      """
      spec:
        networkProfile: {address: 192.0.2.1}
        kubernetes: {kubelet: {configurationJSONPatches: [{op: copy, from: /kind, path: /a}]}}
        controlPlane:
          service: {additionalPorts: [{name: a, port: 80, targetPort: 80}]}
          gateway: {hostname: a.example, parentRefs: [{name: a}]}
        addons:
          coreDNS: {}
          kubeProxy: {configurationJSONPatches: [{op: copy, from: /kind, path: /a}]}
          konnectivity: {}
          manifests: [{name: a, configMap: a}]
        sleep: {schedule: {sleep: "0 20 * * *", wake: "0 7 * * *"}}
        oidc: {issuerURL: "https://a.example", clientID: a}
        audit: {rules: [{level: None, resources: [{resources: [pods]}]}]}
      status:
        tenantClass: {name: gold, revision: a, base: a, trial: None, since: "", template: {patchReleases: [v1.34.9]}}
      """;

  private static final Map<String, List<String>> PLACEHOLDERS =
      Map.of(
          "COMPONENT", List.of("apiServer", "controllerManager", "scheduler"),
          "PROBE", List.of("liveness", "readiness", "startup"),
          "TIMING",
              List.of(
                  "initialDelaySeconds",
                  "timeoutSeconds",
                  "periodSeconds",
                  "successThreshold",
                  "failureThreshold"));

  private static final String AUTHORITY =
      Json.write(TestKeys.issuer(Manifests.NOW).authority("issuer").certificatePem());

  private static final KeyRing.Key KEY = new KeyRing.Key("key-1", "c2VjcmV0");

  record Row(String field, String value, String precondition) {}

  static Stream<Row> rows() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/model/spec-fields.txt")).stream()
        .filter(line -> line.startsWith("/"))
        .flatMap(EverySpecFieldTest::expand)
        .map(line -> (line + " | {}").split(" \\| ", -1))
        .map(cells -> new Row(cells[0], cells[1], cells[2]));
  }

  @Test
  void everyFieldHasARow() throws IOException {
    assertThat(rows().map(Row::field))
        .containsExactlyInAnyOrderElementsOf(Manifests.fieldsOf(TenantSpec.class, "").toList());
  }

  @ParameterizedTest
  @MethodSource("rows")
  void aFieldChangesWhatIsRenderedOrIsRefused(Row row) {
    ObjectNode manifest = Manifests.tree(EVERY_SECTION, "spec: " + row.precondition());
    Tenant before = SpecRules.validate(Json.read(manifest, TenantControlPlane.class));
    JsonPointer field = JsonPointer.compile("/spec" + row.field());
    manifest
        .withObject(field.head())
        .set(
            field.last().getMatchingProperty(),
            Manifests.yaml(row.value().replace("PEM", AUTHORITY)));
    TenantControlPlane edited = Json.read(manifest, TenantControlPlane.class);
    String name = row.field().substring(1).replaceFirst("/0/.*", "").replace('/', '.');

    if (name.equals("dataStoreSelector")) {
      assertThat(Defaults.patch(edited.getSpec(), Optional.of("default")))
          .isNotEqualTo(Defaults.patch(before.spec(), Optional.of("default")));
    } else if (name.startsWith("dataStoreQuota")) {
      assertThat(List.of(before.resource(), edited))
          .map(tenant -> new Quota(tenant).isExceededBy(new StoreUsage(2000, 2000)))
          .containsExactly(false, true);
    } else if (name.equals("dataStoreDeletionPolicy")) {
      assertThat(edited.retainsData()).isNotEqualTo(before.resource().retainsData());
    } else if (name.equals("className")) {
      assertThat(List.of(before.resource(), edited))
          .map(tenant -> tenant.binding().isPresent())
          .containsExactly(false, true);
    } else if (row.field().endsWith("/manifests/0/namespace")) {
      assertThatThrownBy(() -> SpecRules.validate(edited))
          .hasMessageContaining("only a class may name a namespace");
    } else if (name.equals("addons.manifests")) {
      assertThat(addonsOf(SpecRules.validate(edited))).isNotEqualTo(addonsOf(before));
    } else if (name.startsWith("sleep.")) {
      assertThat(sleepOf(SpecRules.validate(edited))).isNotEqualTo(sleepOf(before));
    } else if (name.endsWith(".kine")) {
      assertThat(rendered(SpecRules.validate(edited), DataStoreSpec.Kind.MySQL))
          .isNotEqualTo(rendered(before, DataStoreSpec.Kind.MySQL));
      // Manifests carry these whatever their store, so they cannot be refused on etcd.
      assertThat(Kine.warnings(SpecRules.validate(edited), DataStoreSpec.Kind.etcd))
          .anyMatch(warning -> warning.startsWith("spec." + name + ": is ignored"));
    } else {
      assertThat(rendered(SpecRules.validate(edited), DataStoreSpec.Kind.etcd))
          .isNotEqualTo(rendered(before, DataStoreSpec.Kind.etcd));
    }
  }

  /** The source holds one object, which has the source's name. */
  private static List<AddonObject> addonsOf(Tenant tenant) {
    Addons.Manifest entry = tenant.spec().addons().manifests().get(0);
    String manifest =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}".formatted(entry.configMap());
    return AddonManifests.parse(
        List.of(new AddonSource(entry, "1", () -> Map.of("a", manifest))),
        new AddonVariables(Map.of()));
  }

  private static List<?> sleepOf(Tenant tenant) {
    return List.of(
        SleepPolicy.of(tenant.sleep().settings().orElseThrow(), Manifests.NOW),
        tenant.sleep().status());
  }

  private static JsonNode rendered(Tenant tenant, DataStoreSpec.Kind driver) {
    StoreNames names = StoreSecrets.names(tenant.storageState(), SecretData.EMPTY, driver);
    List<StoreWiring.EtcdOverride> overrides =
        tenant.spec().dataStoreOverrides().stream()
            .map(
                override ->
                    new StoreWiring.EtcdOverride(
                        override.resource(), List.of(new HostPort(override.dataStore(), 2379))))
            .toList();
    PodInputs inputs =
        new PodInputs(
            Manifests.endpoint(tenant).advertised().host(),
            new StoreWiring(
                tenant.storageState().boundOrRequestedStore().orElseThrow(),
                driver,
                List.of(),
                names.schema(),
                overrides,
                Kine.DEFAULT_IMAGE),
            Map.of(
                TenantSecret.DATASTORE_CONFIG,
                StoreSecrets.config(names, () -> "password").next(SecretData.EMPTY, false),
                TenantSecret.ENCRYPTION,
                EncryptionSecret.following(tenant, true, () -> KEY).next(SecretData.EMPTY, false)));
    return Json.tree(
        Stream.<Stream<? extends HasMetadata>>of(
                Stream.of(
                    ControlPlaneService.of(tenant), ControlPlaneDeployment.of(tenant, inputs)),
                Routes.ingress(tenant).stream(),
                Routes.api(tenant).stream(),
                Scraping.podMonitor(tenant).stream(),
                TunnelAgent.plan(tenant).present().stream().map(GuestPlan.Item::object),
                new Rendering(tenant, List.of())
                    .inManagementCluster().stream().filter(NetworkPolicy.class::isInstance),
                Manifests.plan(tenant).present().stream().map(GuestPlan.Item::object))
            .flatMap(Function.identity())
            .toList());
  }

  private static Stream<String> expand(String line) {
    return PLACEHOLDERS.entrySet().stream()
        .filter(entry -> line.contains(entry.getKey()))
        .findFirst()
        .map(
            entry ->
                entry.getValue().stream()
                    .flatMap(word -> expand(line.replace(entry.getKey(), word))))
        .orElseGet(() -> Stream.of(line));
  }
}
