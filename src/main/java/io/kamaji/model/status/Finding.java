package io.kamaji.model.status;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One fact that a pass has learned about a tenant, and that the tenant's status is to show. */
public sealed interface Finding {
  record StageVerdict(Stage stage, Verdict verdict) implements Finding {}

  /** The verdict is empty for a feature that is not in use, which removes its condition. */
  record FeatureVerdict(Feature feature, Optional<Verdict> verdict) implements Finding {}

  /** Belongs to no single stage, and takes precedence over all of them in the Ready condition. */
  record OverallVerdict(Verdict verdict) implements Finding {}

  /**
   * The operator cannot reach a store. That alone does not make the tenant unready: its pods have
   * their own route and login, and their readiness probe shows whether they reach the store.
   */
  record StoreUnreachable() implements Finding {}

  /** This is the tenant's main store, which may hold its data from now on. */
  record Bound(DataStore store) implements Finding {}

  /** The main store holds nothing of the tenant's, so status must stop naming it. */
  record Unbound() implements Finding {}

  /** The schema and the user exist in the main store. */
  record Provisioned(StoreNames names) implements Finding {}

  /** The stores of {@code spec.dataStoreOverrides} that have admitted the tenant. */
  record AdmittedByOverrides(List<String> stores) implements Finding {}

  record Usage(StoreUsage usage) implements Finding {}

  /** The main store allows each tenant this many bytes. */
  record Ceiling(long bytes) implements Finding {}

  /** These stores no longer hold a copy of the tenant's data. */
  record CopiesRemoved(List<String> stores) implements Finding {}

  /** A migration has entered a new phase, or has made progress within its phase. */
  record MigrationProgress(MigrationStatus status, boolean isNewPhase) implements Finding {}

  /** A migration cannot get past its preparation, so the tenant is not shown as migrating. */
  record MigrationWaits() implements Finding {}

  /** The content of Secrets, of which status shows only the checksums. */
  record Secrets(Map<TenantSecret, SecretData> content) implements Finding {}

  /** Checksums to show in place of those computed from the Secrets' content. */
  record Checksums(Map<TenantSecret, String> annotated) implements Finding {}

  record ServiceApplied(Service service) implements Finding {}

  /** The Ingress and the Gateway API routes in front of the Service. */
  record RoutesApplied(
      Optional<Ingress> ingress,
      Optional<RouteReport> apiRoute,
      Optional<RouteReport> konnectivityRoute)
      implements Finding {}

  record EndpointAssigned(HostPort address) implements Finding {}

  /** The status is empty for a tenant that may not sleep. */
  record SleepProgress(Optional<SleepStatus> status) implements Finding {}

  /** An upgrade is held back: the pods stay at this version instead of the spec's. */
  record HeldAt(KubernetesVersion version) implements Finding {}

  /** Every object in the management cluster now follows the spec. */
  record WorkloadApplied(
      Rollout rollout, ConfigMap kubeadmConfig, Optional<ConfigMap> egressSelector)
      implements Finding {}

  /** Every object inside the tenant cluster now follows the spec. */
  record GuestConfigured(ConfigMap clusterInfo) implements Finding {}
}
