package io.kamaji.metrics;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.CertificateFormat;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Gauges of tenants, DataStores and certificates, computed from the caches at each scrape. */
final class FleetGauges extends Collector {
  private static final List<String> CERTIFICATE_STATES = List.of("valid", "expiring", "invalid");

  private final ExpiryCache expiries = new ExpiryCache();
  private final Caches caches;
  private final BooleanSupplier leading;
  private final Clock clock;
  private final Duration expiryDeadline;

  FleetGauges(Caches caches, BooleanSupplier leading, Clock clock, Duration expiryDeadline) {
    this.caches = caches;
    this.leading = leading;
    this.clock = clock;
    this.expiryDeadline = expiryDeadline;
  }

  @Override
  public synchronized List<MetricFamilySamples> collect() {
    // Dashboards sum over replicas, so only one may report the fleet.
    if (!leading.getAsBoolean()) {
      return List.of();
    }
    expiries.startScrape();
    List<TenantControlPlane> tenants = caches.tenants.values().toList();
    return Stream.of(
            tenants(tenants), dataStores(), List.of(certificates(tenants), expiries(tenants)))
        .flatMap(List::stream)
        .toList();
  }

  private static List<MetricFamilySamples> tenants(List<TenantControlPlane> tenants) {
    GaugeMetricFamily info =
        gauge(
            "kamaji_tenant_control_plane_info",
            "Facts about each tenant.",
            "tcp_namespace",
            "tcp_name",
            "kubernetes_version",
            "datastore_driver",
            "address",
            "exposure_strategy");
    GaugeMetricFamily states =
        gauge(
            "kamaji_tenant_control_plane_status",
            "The state of each tenant.",
            "tcp_namespace",
            "tcp_name",
            "status",
            "ready");
    int ready = 0;
    for (TenantControlPlane tenant : tenants) {
      String namespace = tenant.getMetadata().getNamespace();
      String name = tenant.getMetadata().getName();
      TenantStatus status = tenant.statusOrEmpty();
      Optional<TenantSpec> spec = Optional.ofNullable(tenant.getSpec());
      info.addMetric(
          List.of(
              namespace,
              name,
              spec.flatMap(found -> Text.given(found.kubernetes().version())).orElse("unknown"),
              Optional.ofNullable(status.storage())
                  .flatMap(storage -> Text.given(storage.driver()))
                  .orElse("unknown"),
              Text.given(status.controlPlaneEndpoint())
                  .map(endpoint -> "https://" + endpoint)
                  .orElse(""),
              spec.filter(TenantSpec::mayHaveRoutes).isPresent() ? "gateway" : "service"),
          1);
      TenantState state = status.state().orElse(TenantState.Unknown);
      boolean isReady = state == TenantState.Ready;
      states.addMetric(List.of(namespace, name, state.name(), String.valueOf(isReady)), 1);
      ready += isReady ? 1 : 0;
    }
    return List.of(
        info,
        states,
        gauge("kamaji_tenant_control_planes_current", "Tenants, by readiness.", "ready")
            .addMetric(List.of("true"), ready)
            .addMetric(List.of("false"), tenants.size() - ready));
  }

  private List<MetricFamilySamples> dataStores() {
    GaugeMetricFamily info =
        gauge("kamaji_datastore_info", "Facts about each DataStore.", "datastore_name", "driver");
    GaugeMetricFamily states =
        gauge(
            "kamaji_datastore_status",
            "The validation of each DataStore.",
            "datastore_name",
            "status",
            "ready");
    GaugeMetricFamily current =
        gauge(
            "kamaji_datastores_current",
            "DataStores, by readiness.",
            "datastore_name",
            "ready",
            "driver");
    for (DataStore store : caches.dataStores.values().toList()) {
      String name = store.getMetadata().getName();
      String driver = store.getSpec() == null ? "unknown" : store.getSpec().driver().name();
      boolean ready = store.getStatus() != null && store.getStatus().ready();
      String valid =
          Conditions.find(store.conditions(), DataStoreStatus.VALIDATION)
              .map(Condition::getStatus)
              .orElse("Unknown");
      info.addMetric(List.of(name, driver), 1);
      states.addMetric(List.of(name, valid, String.valueOf(ready)), 1);
      current.addMetric(List.of(name, "true", driver), ready ? 1 : 0);
      current.addMetric(List.of(name, "false", driver), ready ? 0 : 1);
    }
    return List.of(info, states, current);
  }

  private MetricFamilySamples certificates(List<TenantControlPlane> tenants) {
    GaugeMetricFamily gauge =
        gauge(
            "kamaji_certificates_current",
            "Secrets with certificates, by state.",
            "tcp_namespace",
            "tcp_name",
            "status",
            "strategy");
    for (TenantControlPlane tenant : tenants) {
      String namespace = tenant.getMetadata().getNamespace();
      String name = tenant.getMetadata().getName();
      for (CertificateFormat lifecycle : CertificateFormat.values()) {
        Map<String, String> labels =
            Map.of(Labels.NAME, name, Labels.CERTIFICATE_LIFECYCLE, lifecycle.label());
        List<String> found =
            caches
                .secrets
                .withNamePrefix(namespace, name + "-")
                .filter(
                    secret ->
                        secret.getMetadata().getLabels().entrySet().containsAll(labels.entrySet()))
                .map(secret -> stateOf(lifecycle, secret))
                .toList();
        for (String state : CERTIFICATE_STATES) {
          int count = Collections.frequency(found, state);
          gauge.addMetric(List.of(namespace, name, state, lifecycle.label()), count);
        }
      }
    }
    return gauge;
  }

  private MetricFamilySamples expiries(List<TenantControlPlane> tenants) {
    GaugeMetricFamily gauge =
        gauge(
            "kamaji_certificate_expiration_timestamp_seconds",
            "The earliest expiry among the certificates of each Secret, CAs included.",
            "tcp_namespace",
            "tcp_name",
            "component");
    for (TenantControlPlane tenant : tenants) {
      String namespace = tenant.getMetadata().getNamespace();
      String name = tenant.getMetadata().getName();
      for (TenantSecret kind : TenantSecret.values()) {
        CertificateFormat format = kind.certificateFormat().orElse(CertificateFormat.X509);
        List<String> labels = List.of(namespace, name, kind.component());
        caches
            .secrets
            .find(namespace, kind.nameFor(name))
            .flatMap(secret -> expiries.of(secret, format))
            .ifPresent(expiry -> gauge.addMetric(labels, (double) expiry.getEpochSecond()));
      }
    }
    return gauge;
  }

  private String stateOf(CertificateFormat lifecycle, Secret secret) {
    return expiries
        .of(secret, lifecycle)
        .map(expiry -> clock.instant().plus(expiryDeadline).isBefore(expiry) ? "valid" : "expiring")
        .orElse("invalid");
  }

  private static GaugeMetricFamily gauge(String name, String help, String... labels) {
    return new GaugeMetricFamily(name, help, List.of(labels));
  }
}
