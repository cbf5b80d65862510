package io.kamaji.controller.backup;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.kamaji.api.Labels;
import io.kamaji.config.Settings;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.Applier;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** ConfigMaps in the operator's namespace, which outlive a tenant, its namespace and its store. */
@Singleton
public final class OperatorRecords {
  private final Applier applier;
  private final Caches caches;
  private final String namespace;

  OperatorRecords(Applier applier, Caches caches, Settings settings) {
    this.applier = applier;
    this.caches = caches;
    this.namespace = settings.namespace();
  }

  public Optional<ConfigMap> find(String component, String id) {
    return caches.configMaps.find(namespace, component + "-" + id);
  }

  /** Writes only if that changes something. */
  public void put(String component, String id, Map<String, String> data) {
    applier.apply(
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(component + "-" + id)
            .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
            .addToLabels(Labels.COMPONENT, component)
            .endMetadata()
            .withData(data)
            .build(),
        caches.configMaps,
        List.of());
  }
}
