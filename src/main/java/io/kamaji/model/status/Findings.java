package io.kamaji.model.status;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one pass has learned, gathered for the status that it writes at its end. Steps never read
 * it. Whatever a pass did not reach stays in status as it was.
 */
public final class Findings {
  /** What stands in front of the Service. */
  public record Exposure(
      Optional<Ingress> ingress,
      Optional<RouteReport> apiRoute,
      Optional<RouteReport> tunnelRoute) {}

  final Map<Stage, Verdict> verdicts = new EnumMap<>(Stage.class);
  final Map<Feature, Optional<Verdict>> features = new EnumMap<>(Feature.class);
  final Map<TenantSecret, SecretData> secrets = new EnumMap<>(TenantSecret.class);
  final Map<TenantSecret, String> checksums = new EnumMap<>(TenantSecret.class);
  @Nullable Verdict overall;
  @Nullable String dataStore;
  DataStoreSpec.@Nullable Kind driver;
  @Nullable StoreNames names;
  @Nullable List<String> overrideStores;
  @Nullable StoreUsage usage;
  @Nullable MigrationStatus migration;
  @Nullable Service service;
  @Nullable Endpoint endpoint;
  @Nullable Exposure exposure;
  @Nullable KubernetesVersion heldAt;
  @Nullable ConfigMap egressSelector;
  @Nullable ConfigMap kubeadmConfig;
  @Nullable ConfigMap clusterInfo;
  boolean storeReleased;
  boolean migrationWaits;
  private boolean storeOutOfReach;
  private @Nullable Rollout rollout;

  /** Present once the pass has applied the whole spec. */
  public Optional<Rollout> rollout() {
    return Optional.ofNullable(rollout);
  }

  public Stream<Verdict> verdicts() {
    return Stream.concat(
        verdicts.values().stream(), features.values().stream().flatMap(Optional::stream));
  }

  public void judge(Stage stage, Verdict verdict) {
    verdicts.put(stage, verdict);
  }

  /** A feature that is not in use has no verdict. */
  public void judge(Feature feature, Optional<Verdict> verdict) {
    features.put(feature, verdict);
  }

  /** Something that concerns no single stage and outranks them all. */
  public void judgeOverall(Verdict verdict) {
    overall = verdict;
  }

  /**
   * Only the operator's own calls to a store are known to fail. The pods have another route and
   * another login, and their readiness shows whether they reach it.
   */
  public void storeOutOfReach() {
    storeOutOfReach = true;
  }

  /** The verdicts that Ready sums up, the weightiest first. */
  Stream<Verdict> partsOfReady() {
    boolean servesRegardless =
        storeOutOfReach
            && Stream.of(Stage.values())
                .filter(stage -> stage != Stage.DataStoreReady)
                .map(verdicts::get)
                .allMatch(verdict -> verdict != null && verdict.holds());
    return Stream.concat(
        Stream.ofNullable(overall), servesRegardless ? Stream.empty() : verdicts.values().stream());
  }

  /** From now on the store may hold something of this tenant's. */
  public void boundTo(DataStore store) {
    dataStore = store.getMetadata().getName();
    driver = store.getSpec().driver();
  }

  /** These stores of its overrides count the tenant as theirs. */
  public void seatedIn(List<String> stores) {
    overrideStores = List.copyOf(stores);
  }

  public void usage(StoreUsage usage) {
    this.usage = usage;
  }

  public void migration(MigrationStatus migration) {
    this.migration = migration;
  }

  /** Something is in the way of a move that is being prepared, so the tenant works as usual. */
  public void migrationWaits() {
    migrationWaits = true;
  }

  /** The store refused the tenant, so it holds nothing of its. */
  public void unbound() {
    storeReleased = true;
  }

  public void provisioned(DataStore store, StoreNames names, Map<TenantSecret, SecretData> found) {
    boundTo(store);
    this.names = names;
    secrets(found);
  }

  public void secrets(Map<TenantSecret, SecretData> found) {
    secrets.putAll(found);
  }

  /** These stand in place of the sums of the Secrets' values. */
  public void checksums(Map<TenantSecret, String> annotated) {
    checksums.putAll(annotated);
  }

  public void service(Service service) {
    this.service = service;
  }

  public void exposed(Exposure exposure) {
    this.exposure = exposure;
  }

  /** The pods stay at this version, in place of the spec's. */
  public void heldAt(KubernetesVersion version) {
    heldAt = version;
  }

  public void endpoint(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** Every object in the management cluster now follows the spec. */
  public void applied(
      Rollout rollout, ConfigMap kubeadmConfig, Optional<ConfigMap> egressSelector) {
    this.egressSelector = egressSelector.orElse(null);
    this.rollout = rollout;
    this.kubeadmConfig = kubeadmConfig;
  }

  /** So does every object inside the tenant. */
  public void configured(ConfigMap clusterInfo) {
    this.clusterInfo = clusterInfo;
  }
}
