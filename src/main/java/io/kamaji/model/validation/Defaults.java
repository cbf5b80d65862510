package io.kamaji.model.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Networks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The defaults that a CRD cannot express, as a patch for a tenant that is being created. */
public final class Defaults {
  static final String SERVICE_TYPE = "/spec/controlPlane/service/serviceType";
  private static final String CLASS_NAME = "/spec/className";
  private static final String SHARED_ADDRESS = "/spec/controlPlane/sharedAddress";

  private Defaults() {}

  /**
   * Puts a tenant that names no type of Service behind the shared address. It takes the manifest,
   * since that lacks fields which the schema requires.
   */
  public static List<PatchOperation> exposure(JsonNode manifest, boolean sharedByDefault) {
    List<String> sections =
        List.of("/spec/controlPlane", "/spec/controlPlane/service", SHARED_ADDRESS);
    // A section of the wrong kind is left for validation to name.
    if (!isAbsent(manifest.at(SERVICE_TYPE))
        || !sections.stream()
            .map(manifest::at)
            .allMatch(found -> isAbsent(found) || found.isObject())
        || !(sharedByDefault || manifest.at(SHARED_ADDRESS).isObject())) {
      return List.of();
    }
    return Stream.concat(
            sections.stream()
                .filter(section -> isAbsent(manifest.at(section)))
                .map(section -> PatchOperation.add(section, Json.object())),
            Stream.of(PatchOperation.add(SERVICE_TYPE, "ClusterIP")))
        .toList();
  }

  /**
   * Gives a new tenant the default class, and an exposure unless its class is to choose one.
   *
   * @param tenantClass the class that the manifest names, or else the default one, if it exists
   */
  public static List<PatchOperation> classAndExposure(
      JsonNode manifest, Optional<TenantClass> tenantClass, boolean sharedByDefault) {
    if (tenantClass.isEmpty()) {
      // A class that does not exist yet may choose the exposure.
      boolean awaitsClass = Text.given(manifest.at(CLASS_NAME).textValue()).isPresent();
      return awaitsClass ? List.of() : exposure(manifest, sharedByDefault);
    }
    boolean ofControlPlane = manifest.at("/metadata/annotations").has(Annotations.MAPPED);
    List<PatchOperation> patch = new ArrayList<>();
    if (isAbsent(manifest.at(CLASS_NAME))) {
      patch.add(PatchOperation.add(CLASS_NAME, tenantClass.get().getMetadata().getName()));
      // A control plane's own default, LoadBalancer, then counts as unset.
      if (ofControlPlane && hasPlainBalancer(path -> manifest.at(Json.pointer("spec." + path)))) {
        patch.add(new PatchOperation(PatchOperation.Op.REMOVE, SERVICE_TYPE, null, null));
      }
    }
    if (!ofControlPlane && !tenantClass.get().getSpec().template().choosesExposure()) {
      patch.addAll(exposure(manifest, sharedByDefault));
    }
    return patch;
  }

  /**
   * Whether a tenant asks for a load balancer, and sets nothing that needs one.
   *
   * @param spec gives the field at a dotted path
   */
  public static boolean hasPlainBalancer(Function<String, JsonNode> spec) {
    return spec.apply("controlPlane.service.serviceType").asText().equals("LoadBalancer")
        && Stream.of(
                "networkProfile.address",
                "networkProfile.loadBalancerClass",
                "networkProfile.loadBalancerSourceRanges",
                "controlPlane.service.allocateLoadBalancerNodePorts")
            .map(spec)
            .allMatch(field -> isAbsent(field) || (field.isArray() && field.isEmpty()));
  }

  public static List<PatchOperation> patch(TenantSpec spec, Optional<String> defaultDataStore) {
    List<PatchOperation> patch = new ArrayList<>();
    if (Text.given(spec.dataStore()).isEmpty() && spec.dataStoreSelector() == null) {
      defaultDataStore.ifPresent(name -> patch.add(PatchOperation.add("/spec/dataStore", name)));
    }
    NetworkProfile profile = spec.networkProfile();
    Networks networks = Networks.of(profile);
    if (profile.serviceCidrs().isEmpty()) {
      patch.add(PatchOperation.add("/spec/networkProfile/serviceCidrs", networks.serviceCidrs()));
    }
    if (profile.podCidrs().isEmpty()) {
      patch.add(PatchOperation.add("/spec/networkProfile/podCidrs", networks.podCidrs()));
    }
    if (profile.dnsServiceIPs().isEmpty()) {
      patch.add(PatchOperation.add("/spec/networkProfile/dnsServiceIPs", networks.dnsAddresses()));
    }
    return patch;
  }

  private static boolean isAbsent(JsonNode field) {
    return field.isMissingNode() || field.isNull();
  }
}
