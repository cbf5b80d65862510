package io.kamaji.controller.capi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.config.ProviderSettings;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.ondemand.ForeignKind;
import io.kamaji.model.capi.Infrastructure;
import io.kamaji.model.capi.Step;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tells the Cluster's infrastructure the endpoint, or checks the one that it has. */
@Singleton
final class InfrastructureStep {
  private final Map<String, ForeignKind> kinds = new ConcurrentHashMap<>();
  private final List<Consumer<ResourceID>> listeners = new CopyOnWriteArrayList<>();
  private final KubernetesClient client;
  private final ClusterApiKinds clusterApi;
  private final ProviderSettings settings;
  private volatile boolean clusterApiIsV1beta2;

  InfrastructureStep(
      KubernetesClient client, ClusterApiKinds clusterApi, ProviderSettings settings) {
    this.client = client;
    this.clusterApi = clusterApi;
    this.settings = settings;
  }

  /** Calls the listener for each control plane whose infrastructure cluster has changed. */
  void onChange(Consumer<ResourceID> listener) {
    listeners.add(listener);
  }

  /** Empty if the infrastructure needs the endpoint and there is none yet. */
  Optional<Verdict> ensure(Cluster cluster, Optional<HostPort> endpoint) {
    Optional<Infrastructure> infrastructure = Infrastructure.of(cluster, settings);
    if (infrastructure.isEmpty()) {
      return Optional.of(Infrastructure.notRequired(cluster, settings));
    }
    clusterApiIsV1beta2 =
        clusterApi.clusters.open().equals(Optional.of(ClusterApiKinds.NEW_CLUSTER_VERSION));
    return endpoint.map(
        known -> setEndpoint(infrastructure.get(), cluster.metadata().getNamespace(), known));
  }

  private Verdict setEndpoint(Infrastructure infrastructure, String namespace, HostPort endpoint) {
    ForeignKind kind = kinds.computeIfAbsent(infrastructure.reference().kind(), this::watchKind);
    GenericKubernetesResource live =
        kind.find(namespace, infrastructure.reference().name())
            .orElseThrow(
                () ->
                    new Blocked(
                        "InfrastructureNotFound",
                        "Waiting for " + infrastructure.title() + ", which the Cluster names."));
    boolean newContract =
        clusterApiIsV1beta2
            && kind.definition()
                .flatMap(crd -> Infrastructure.versionFor(ClusterApi.CONTRACT, crd))
                .isPresent();
    try {
      live = kind.patch(live, infrastructure.specPatch(Json.tree(live), endpoint));
      requireKept(infrastructure, infrastructure.specPatch(Json.tree(live), endpoint));
      live = kind.patchStatus(live, infrastructure.statusPatch(Json.tree(live), newContract));
      requireKept(infrastructure, infrastructure.statusPatch(Json.tree(live), newContract));
    } catch (KubernetesClientException e) {
      throw ApiErrors.isConflict(e)
          ? e
          : new Blocked(
              "PatchRefused",
              "Cannot give %s the endpoint %s: %s"
                  .formatted(infrastructure.title(), endpoint, ApiErrors.describe(e)));
    }
    return Step.succeeded(infrastructure.title() + " has the endpoint " + endpoint + ".");
  }

  // The API server drops in silence a field that a CRD does not have.
  private static void requireKept(Infrastructure infrastructure, ObjectNode unapplied) {
    if (!unapplied.isEmpty()) {
      throw new Blocked(
          "PatchDropped",
          infrastructure.title()
              + " did not keep "
              + Json.writeSorted(unapplied)
              + ". Its CRD may lack these fields.");
    }
  }

  private ForeignKind watchKind(String name) {
    ForeignKind kind =
        new ForeignKind(
            client, ClusterApi.INFRASTRUCTURE_GROUP, name, this::versions, new Cache<>());
    kind.cache.onChange(
        change -> {
          ObjectMeta changed = change.object().getMetadata();
          clusterApi
              .clusters
              .cache
              .withNamePrefix(changed.getNamespace(), "")
              .filter(
                  cluster ->
                      changed.getName().equals(cluster.get("spec", "infrastructureRef", "name")))
              .flatMap(clusterApi::controlPlanesOf)
              .forEach(id -> listeners.forEach(listener -> listener.accept(id)));
        });
    return kind;
  }

  /** The version that Cluster API's own manager reads; for a CRD with no label, the stored one. */
  private List<String> versions(CustomResourceDefinition crd) {
    return Stream.concat(
            (clusterApiIsV1beta2
                    ? Stream.of(ClusterApi.CONTRACT, ClusterApi.OLD_CONTRACT)
                    : Stream.of(ClusterApi.OLD_CONTRACT))
                .flatMap(contract -> Infrastructure.versionFor(contract, crd).stream()),
            crd.getSpec().getVersions().stream()
                .filter(CustomResourceDefinitionVersion::getStorage)
                .map(CustomResourceDefinitionVersion::getName))
        .toList();
  }
}
