package io.kamaji.model.storage;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Labels;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretCreator;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the operator keeps of a deleted tenant whose data stays in a store: a ConfigMap that says
 * where the data is, and a Secret with the manifests that bring the tenant back.
 */
public record RetainedData(TenantControlPlane tenant) {
  public static final String COMPONENT = "left-data";

  /** The Secrets that cannot be made again, or that show the data to be this tenant's. */
  public static final List<TenantSecret> KEYS =
      List.of(
          TenantSecret.CA,
          TenantSecret.FRONT_PROXY_CA,
          TenantSecret.SERVICE_ACCOUNT,
          TenantSecret.DATASTORE_CONFIG,
          TenantSecret.DATASTORE_CLAIM,
          TenantSecret.ENCRYPTION);

  /** Annotations left out of the saved manifest, because they would harm a restored tenant. */
  private static final Set<String> NOT_RESTORED =
      Set.of(
          Annotations.ABANDON_DATA,
          Annotations.START_EMPTY,
          StoreAnnotations.TAKE_OVER,
          StoreAnnotations.SERVE_COPY,
          Annotations.MIGRATING_FROM,
          DeletionAnnotations.RETAINED_BECAUSE,
          DeletionAnnotations.OWNER_SEEN);

  /** Why a store still has the data. */
  public enum Fate {
    Retained,
    Abandoned,
    /** The store held only a copy, and its DataStore was deleted before the tenant. */
    Unknown
  }

  /** One store that still has the tenant's data. */
  public record Place(String dataStore, List<String> endpoints, Fate fate, String cause) {
    String line() {
      return (dataStore + " " + endpoints + ": " + fate + ". " + cause).strip();
    }
  }

  /** The name of both the ConfigMap and the Secret, which are in the operator's namespace. */
  public String name() {
    return COMPONENT + "-" + tenant.getMetadata().getUid();
  }

  public ConfigMap report(String namespace, StoreNames names, List<Place> places) {
    ObjectMeta metadata = tenant.getMetadata();
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName(name())
        .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
        .addToLabels(Labels.COMPONENT, COMPONENT)
        .endMetadata()
        .addToData("tenant", metadata.getNamespace() + "/" + metadata.getName())
        .addToData("deleted", metadata.getDeletionTimestamp())
        .addToData("schema", names.schema())
        .addToData("user", names.user())
        .addToData("dataStores", places.stream().map(Place::line).collect(Collectors.joining("\n")))
        .build();
  }

  /**
   * Stores a manifest for each Secret, and keeps those of Secrets that have since gone. The
   * tenant's own manifest is added once it is being deleted.
   */
  public SecretContent manifests(List<Secret> secrets) {
    return (stored, rotate) -> {
      SecretData data = stored;
      for (Secret secret : secrets) {
        ObjectMetaBuilder metadata = nameAndLabelsOf(secret);
        SecretCreator.recordedOn(secret)
            .ifPresent(
                creator -> metadata.addToAnnotations(DeletionAnnotations.MADE_BY, creator.name()));
        Secret copy =
            new SecretBuilder()
                .withMetadata(metadata.build())
                .withType(secret.getType())
                .withData(secret.getData())
                .build();
        data = data.with("secret." + secret.getMetadata().getName() + ".json", Json.write(copy));
      }
      return tenant.isMarkedForDeletion() && tenant.getSpec() != null
          ? data.with("tenant.json", manifest())
          : data;
    };
  }

  private String manifest() {
    TenantStorageState state = new TenantStorageState(tenant);
    Map<String, String> annotations = new HashMap<>(tenant.getMetadata().getAnnotations());
    annotations.keySet().removeAll(NOT_RESTORED);
    StoreNames names = state.recordedNames().orElse(null);
    if (names != null) {
      annotations.put(Annotations.DATASTORE_SCHEMA, names.schema());
      annotations.put(Annotations.DATASTORE_USER, names.user());
    }
    TenantControlPlane copy = new TenantControlPlane();
    copy.setMetadata(nameAndLabelsOf(tenant).withAnnotations(annotations).build());
    copy.setSpec(tenant.writtenSpec());
    JsonNode tree = Json.tree(copy);
    // The spec may name the target of a migration that never finished.
    state
        .boundOrRequestedStore()
        .ifPresent(store -> tree.withObject("/spec").put("dataStore", store));
    return tree.toString();
  }

  private static ObjectMetaBuilder nameAndLabelsOf(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    return HostObjects.named(metadata.getNamespace(), metadata.getName())
        .withLabels(metadata.getLabels());
  }
}
