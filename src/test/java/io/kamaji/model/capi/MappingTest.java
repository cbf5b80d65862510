package io.kamaji.model.capi;

import static io.kamaji.model.capi.ControlPlanes.cluster;
import static io.kamaji.model.capi.ControlPlanes.controlPlane;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.capi.ControlPlaneSpec;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.model.Manifests;
import io.kamaji.model.rights.GuardedFields;
import io.kamaji.model.rights.Right;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No field is lost between a KamajiControlPlane and its tenant, in either direction. */
class MappingTest {
  /** Kamaji has these and its provider leaves them to others. None of ours may be added. */
  private static final List<String> NOT_MAPPED =
      List.of(
          "/writePermissions",
          "/controlPlane/deployment/registrySettings/tagSuffix",
          "/controlPlane/deployment/automountServiceAccountToken",
          "/controlPlane/deployment/podSecurityContext",
          "/controlPlane/deployment/containerSecurityContexts",
          "/networkProfile/allowAddressAsExternalIP",
          "/networkProfile/serviceCidr",
          "/networkProfile/podCidr");

  /** Cluster API alone decides the version of its control planes. */
  private static final String REFUSED = "/kubernetes/followPatchRelease";

  private static final JsonNode CASE = load();
  private static final List<ObjectNode> SPECS = variants("controlPlane", "otherControlPlane");

  @Test
  void eachFieldGoesToItsPlace() {
    assertThat(SPECS.stream().map(MappingTest::mapped))
        .containsExactlyElementsOf(variants("tenant", "otherTenant"));
  }

  @Test
  void everyFieldOfATenantCanBeSet() {
    List<JsonNode> tenants = SPECS.stream().map(MappingTest::mapped).toList();

    assertThat(
            Manifests.fieldsOf(TenantSpec.class, "")
                .filter(field -> !field.equals(REFUSED))
                .filter(
                    field ->
                        NOT_MAPPED.stream()
                            .noneMatch(other -> (field + "/").startsWith(other + "/"))))
        .isNotEmpty()
        .allMatch(
            field -> tenants.stream().anyMatch(tenant -> !tenant.at(field).isMissingNode()),
            "is mapped");
  }

  static Stream<String> controlPlaneFields() {
    // Those say where the tenant is, and are not part of it.
    return Manifests.fieldsOf(ControlPlaneSpec.class, "")
        .filter(field -> !field.startsWith("/deployment/externalClusterReference/"));
  }

  @ParameterizedTest
  @MethodSource("controlPlaneFields")
  void everyFieldOfAControlPlaneHasAnEffect(String field) {
    assertThat(SPECS)
        .filteredOn(spec -> !spec.at(field).isMissingNode())
        .anySatisfy(
            spec -> {
              ObjectNode other = changed(spec, field);
              assertThat(List.of(mapped(other), exposure(other).endpointVerdict()))
                  .isNotEqualTo(List.of(mapped(spec), exposure(spec).endpointVerdict()));
            });
  }

  @ParameterizedTest
  @MethodSource("controlPlaneFields")
  void aFieldNeedsTheRightsThatItsTenantsDoes(String field) {
    assertThat(SPECS)
        .filteredOn(spec -> !spec.at(field).isMissingNode())
        .allSatisfy(
            spec -> {
              ObjectNode other = changed(spec, field);
              for (Right right : Right.values()) {
                assertThat(GuardedFields.changed(right, other, spec, Mapping::sourceOf).isEmpty())
                    .as("needs no right to create %s", right.resource())
                    .isEqualTo(GuardedFields.changed(right, mapped(other), mapped(spec)).isEmpty());
              }
            });
  }

  @Test
  void theDefaultsAreThoseOfTheCrd() {
    String spec =
        "{addons: {konnectivity: {}}, pki: {}, controlPlane: {service: {serviceType: ClusterIP,"
            + " additionalPorts: [{name: a}]}, gateway: {parentRefs: [{name: a}]}}, kubernetes:"
            + " {version: v1.34.3}, dataStore: default}";
    JsonNode filled = Manifests.yaml(spec);

    DeclaredDefaults.fill(filled, TenantSpec.class);

    assertThat(filled).isEqualTo(Manifests.tree("spec: " + spec).path("spec"));
  }

  @Test
  void aMessageNamesFieldsAsTheirUserWroteThem() {
    assertThat(
            Mapping.reword(
                "spec.dataStore, spec.dataStoreSchema, spec.controlPlane.ingress.hostname,"
                    + " spec.networkProfile.podCidrs and spec.writePermissions"))
        .isEqualTo(
            "spec.dataStoreName, spec.dataStoreSchema, spec.network.ingress.hostname, the Cluster's"
                + " spec.clusterNetwork.pods.cidrBlocks and spec.writePermissions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {serviceType: LoadBalancer}                                                               | false
          {serviceType: LoadBalancer, loadBalancerConfig: {}}                                       | false
          {serviceType: LoadBalancer, loadBalancerConfig: {loadBalancerSourceRanges: []}}           | false
          {serviceType: LoadBalancer, loadBalancerConfig: {loadBalancerSourceRanges: [10.0.0.0/8]}} | true
          {serviceType: LoadBalancer, loadBalancerConfig: {loadBalancerClass: metal}}               | true
          {serviceType: LoadBalancer, serviceAddress: 192.0.2.1}                                    | true
          {serviceType: LoadBalancer, allocateLoadBalancerNodePorts: false}                         | true
          {serviceType: ClusterIP}                                                                  | true
          """)
  void aClassChoosesTheExposureUnlessTheControlPlaneAsksForMoreThanItsDefault(
      String network, boolean isOwn) {
    var endpoints =
        new ControlPlaneEndpoints(
            controlPlane("spec: {className: gold, network: " + network + "}"),
            cluster("{}"),
            Optional.empty());

    assertThat(Mapping.fields(endpoints, false).get("controlPlane.service.serviceType").isTextual())
        .isEqualTo(isOwn);
  }

  private static ObjectNode changed(ObjectNode spec, String field) {
    ObjectNode other = spec.deepCopy();
    MergePatch.put(
        other,
        field,
        switch (field) {
          case "/version" -> Json.tree("1.32.1");
          case "/network/ingress/hostname", "/network/gateway/hostname" ->
              Json.tree("other.example");
          default -> MissingNode.getInstance();
        });
    return other;
  }

  private static ControlPlaneEndpoints exposure(JsonNode spec) {
    return new ControlPlaneEndpoints(
        ControlPlanes.controlPlane("spec: " + spec),
        ControlPlanes.cluster(CASE.path("cluster").toString()),
        Optional.empty());
  }

  /** Before defaults, which would hide a field that is not mapped. */
  private static JsonNode mapped(JsonNode spec) {
    ObjectNode tenant = Json.object();
    Mapping.fields(exposure(spec), false)
        .forEach((field, value) -> MergePatch.put(tenant, Json.pointer(field), value));
    return Json.parse(tenant.toString());
  }

  private static List<ObjectNode> variants(String plain, String other) {
    String text = CASE.path(plain).toString();
    return List.of(
        Manifests.stored(MissingNode.getInstance(), text),
        Manifests.stored(MissingNode.getInstance(), text, CASE.path(other).toString()));
  }

  private static JsonNode load() {
    try {
      return Manifests.yaml(
          Files.readString(Path.of("src/test/resources/model/capi/every-field.yaml"))
              .replaceAll(
                  "TIMING\\((\\d+)\\)",
                  "{initialDelaySeconds: $1, timeoutSeconds: $1, periodSeconds: $1,"
                      + " successThreshold: $1, failureThreshold: $1}"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
