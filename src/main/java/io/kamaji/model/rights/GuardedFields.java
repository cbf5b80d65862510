package io.kamaji.model.rights;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.model.rights.GuardedField.FreeChange;
import io.kamaji.model.tenant.Component;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The fields of a tenant's spec that choose what runs in the management cluster, or what reaches it
 * and is reached from it. The operator creates these objects with its own rights, so whoever
 * chooses such a field must be able to create the object too.
 *
 * <p>Specs are compared as trees, so that a fault elsewhere in one neither hides a change nor stops
 * an unrelated edit.
 */
public final class GuardedFields {
  private static final String PODS = "controlPlane.deployment.";
  private static final String SERVICE = "controlPlane.service.";
  private static final String TUNNEL = "addons.konnectivity.server.";
  private static final String EXTERNAL_IP = "networkProfile.allowAddressAsExternalIP";
  private static final JsonNode DEFAULTS = defaults();
  private static final List<GuardedField> ALL =
      Stream.of(pods(), service(), reach()).flatMap(List::stream).toList();

  private GuardedFields() {}

  /**
   * The fields, as dotted paths, whose change needs this right.
   *
   * @param oldSpec a missing node for a new tenant
   */
  public static List<String> changed(Right right, JsonNode oldSpec, JsonNode spec) {
    return Stream.concat(
            changed(right, oldSpec, spec, Optional::of).stream(),
            right == Right.SERVICES ? movingExternalIp(oldSpec, spec).stream() : Stream.empty())
        .toList();
  }

  /**
   * The changed fields of a spec that has a tenant's fields at other paths.
   *
   * @param place maps a tenant's path to this spec's, or to nothing if it lacks the field
   */
  public static List<String> changed(
      Right right, JsonNode oldSpec, JsonNode spec, Function<String, Optional<String>> place) {
    return ALL.stream()
        .filter(field -> field.right() == right)
        .flatMap(field -> place.apply(field.path()).map(field::at).stream())
        .filter(field -> field.differs(oldSpec, spec))
        .map(GuardedField::path)
        .distinct()
        .toList();
  }

  /** The changed addresses and ports of a tenant with an external IP, which redirect traffic. */
  public static List<String> movingExternalIp(JsonNode oldSpec, JsonNode spec) {
    if (!Stream.of(oldSpec, spec)
        .allMatch(each -> GuardedField.valueAt(each, EXTERNAL_IP).asBoolean())) {
      return List.of();
    }
    return Stream.of("networkProfile.address", "networkProfile.port", TUNNEL + "port")
        .filter(
            path ->
                new GuardedField(
                        path, Right.SERVICES, GuardedValues::unlessEmpty, FreeChange.REMOVING)
                    .differs(oldSpec, spec))
        .toList();
  }

  private static List<GuardedField> pods() {
    List<GuardedField> fields = new ArrayList<>();
    Stream.of(
            "registrySettings.registry",
            "registrySettings.tagSuffix",
            "additionalInitContainers",
            "additionalContainers",
            "additionalVolumes",
            "extraArgs.kine",
            "serviceAccountName",
            "podSecurityContext",
            "runtimeClassName",
            "priorityClassName",
            "imagePullSecrets",
            "nodeSelector",
            "affinity",
            "tolerations",
            // Sidecar injectors and admission policies act on labels and annotations.
            "additionalMetadata.labels",
            "additionalMetadata.annotations",
            "podAdditionalMetadata.labels",
            "podAdditionalMetadata.annotations")
        .forEach(name -> fields.add(unlessDefault(PODS + name, Right.DEPLOYMENTS)));
    for (Component component : Component.values()) {
      String name = component.field();
      fields.add(unlessDefault(PODS + "registrySettings." + name + "Image", Right.DEPLOYMENTS));
      fields.add(unlessDefault(PODS + "additionalVolumeMounts." + name, Right.DEPLOYMENTS));
      fields.add(ofPods(PODS + "extraArgs." + name, GuardedValues::otherThanHarmlessFlags));
      fields.add(ofPods(PODS + "resources." + name, GuardedValues::devices));
      // Even an empty security context replaces the restricted default.
      fields.add(ofPods(PODS + "containerSecurityContexts." + name, GuardedValues::anyValue));
    }
    fields.add(ofPods(PODS + "resources.kine", GuardedValues::devices));
    String token = PODS + "automountServiceAccountToken";
    fields.add(opening(token, Right.DEPLOYMENTS, GuardedValues.only(true)));
    // Without this field, pods that name a service account get its token.
    fields.add(
        new GuardedField(token, Right.DEPLOYMENTS, GuardedValues.only(false), FreeChange.SETTING));
    Stream.of("image", "version", "extraArgs")
        .forEach(name -> fields.add(unlessDefault(TUNNEL + name, Right.DEPLOYMENTS)));
    fields.add(ofPods(TUNNEL + "resources", GuardedValues::devices));
    fields.add(ofPods(TUNNEL + "securityContext", GuardedValues::anyValue));
    return fields;
  }

  private static List<GuardedField> service() {
    return List.of(
        // Load balancers and DNS controllers take addresses and host names from these.
        unlessDefault(SERVICE + "additionalMetadata.labels", Right.SERVICES),
        unlessDefault(SERVICE + "additionalMetadata.annotations", Right.SERVICES),
        opening(SERVICE + "additionalPorts", Right.SERVICES, GuardedValues::unlessEmpty),
        opening(EXTERNAL_IP, Right.SERVICES, GuardedValues.only(true)));
  }

  private static List<GuardedField> reach() {
    return List.of(
        opening("controlPlane.ingress", Right.INGRESSES, GuardedValues::anyValue),
        opening("controlPlane.gateway", Right.TLS_ROUTES, GuardedValues::anyValue),
        opening("metrics.enabled", Right.POD_MONITORS, GuardedValues.only(true)),
        // They choose the Prometheus that stores the tenant's series.
        opening("metrics.labels", Right.POD_MONITORS, GuardedValues::unlessEmpty),
        opening("networkPolicy.enabled", Right.NETWORK_POLICIES, GuardedValues.only(false)),
        opening("networkPolicy.egress.enabled", Right.NETWORK_POLICIES, GuardedValues.only(false)),
        opening("networkPolicy.egress.peers", Right.NETWORK_POLICIES, GuardedValues::unlessEmpty));
  }

  private static GuardedField unlessDefault(String path, Right right) {
    return new GuardedField(
        path, right, GuardedValues.unless(GuardedField.valueAt(DEFAULTS, path)), FreeChange.NONE);
  }

  private static GuardedField ofPods(String path, Function<JsonNode, Optional<JsonNode>> choice) {
    return new GuardedField(path, Right.DEPLOYMENTS, choice, FreeChange.NONE);
  }

  /** A field that opens something, which anyone may close again. */
  private static GuardedField opening(
      String path, Right right, Function<JsonNode, Optional<JsonNode>> choice) {
    return new GuardedField(path, right, choice, FreeChange.REMOVING);
  }

  private static JsonNode defaults() {
    JsonNode spec = Json.parse("{\"controlPlane\": {}, \"addons\": {\"konnectivity\": {}}}");
    DeclaredDefaults.fill(spec, TenantSpec.class);
    return spec;
  }
}
