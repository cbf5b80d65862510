package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.value.SecretData;
import java.util.Map;

/** Builds the names, labels and owner of a tenant's objects in the management cluster. */
public final class HostObjects {
  public static final String SERVICE = "service";
  public static final String DEPLOYMENT = "deployment";

  private HostObjects() {}

  public static Map<String, String> labels(Tenant tenant, String component) {
    return labels(tenant.name(), component);
  }

  private static Map<String, String> labels(String tenant, String component) {
    return Map.of(
        Labels.PROJECT, Labels.PROJECT_VALUE, Labels.NAME, tenant, Labels.COMPONENT, component);
  }

  public static Map<String, String> selector(Tenant tenant) {
    return Map.of(Labels.NAME, tenant.name());
  }

  public static ObjectMetaBuilder named(String namespace, String name) {
    return new ObjectMetaBuilder().withNamespace(namespace).withName(name);
  }

  public static ObjectMetaBuilder metadata(
      Tenant tenant, String name, String component, AdditionalMetadata additional) {
    return metadata(tenant.resource(), name, component, additional);
  }

  public static ObjectMetaBuilder metadata(
      TenantControlPlane owner, String name, String component, AdditionalMetadata additional) {
    String tenant = owner.getMetadata().getName();
    return named(owner.getMetadata().getNamespace(), name)
        .addToLabels(labels(tenant, component))
        .addToLabels(additional.labels())
        .addToAnnotations(additional.annotations())
        .withOwnerReferences(controllerReference(owner));
  }

  public static OwnerReference controllerReference(HasMetadata owner) {
    return new OwnerReferenceBuilder()
        .withApiVersion(owner.getApiVersion())
        .withKind(owner.getKind())
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .withController(true)
        .withBlockOwnerDeletion(true)
        .build();
  }

  public static ConfigMap configMap(Tenant tenant, String component, Map<String, String> data) {
    return new ConfigMapBuilder()
        .withMetadata(
            metadata(tenant, tenant.name() + "-" + component, component, AdditionalMetadata.NONE)
                .addToAnnotations(Annotations.CHECKSUM, SecretData.checksumOfText(data))
                .build())
        .withData(data)
        .build();
  }
}
