package io.kamaji.model.status;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.AddonsStatus;
import io.kamaji.api.tenant.AddonsStatus.Addon;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.api.tenant.TenantStatus.Certificates;
import io.kamaji.api.tenant.TenantStatus.KubeadmConfig;
import io.kamaji.api.tenant.TenantStatus.KubeadmPhase;
import io.kamaji.api.tenant.TenantStatus.KubeadmPhases;
import io.kamaji.api.tenant.TenantStatus.Kubeconfigs;
import io.kamaji.api.tenant.TenantStatus.Storage;
import io.kamaji.api.tenant.TenantStatus.StorageConfig;
import io.kamaji.api.tenant.TenantStatus.StorageSetup;
import io.kamaji.api.tenant.TenantStatus.StoredSecret;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.guest.GuestObjects;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.workload.KonnectivityServer;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of status that name a stored object and say when its content last changed. */
record StoredEntries(TenantControlPlane resource, Findings findings, String now) {
  private static final AddonsStatus.Konnectivity NO_KONNECTIVITY =
      new AddonsStatus.Konnectivity(false, null, null, null, null, null, null, null, null);

  @Nullable Storage storage() {
    Storage old = old().storage();
    if (findings.has(Finding.Unbound.class)) {
      return null;
    }
    Optional<DataStore> bound = findings.last(Finding.Bound.class).map(Finding.Bound::store);
    Optional<String> boundName = bound.map(store -> store.getMetadata().getName());
    if (old == null && bound.isEmpty() && findings.migration().isEmpty()) {
      return null;
    }
    Storage before = requireNonNullElse(old, Storage.EMPTY);
    StorageConfig config = before.config();
    StorageSetup setup = before.setup();
    SecretData data = findings.secret(TenantSecret.DATASTORE_CONFIG).orElse(null);
    StoreNames names =
        findings.last(Finding.Provisioned.class).map(Finding.Provisioned::names).orElse(null);
    if (data != null && names != null) {
      config = new StorageConfig(nameOf(TenantSecret.DATASTORE_CONFIG), data.checksum());
      if (setup == null || !data.checksum().equals(setup.checksum())) {
        setup = new StorageSetup(names.schema(), names.user(), data.checksum(), now);
      }
    }
    List<String> emptied =
        findings
            .last(Finding.CopiesRemoved.class)
            .map(Finding.CopiesRemoved::stores)
            .orElse(List.of());
    return new Storage(
        bound.map(store -> store.getSpec().driver().name()).orElse(before.driver()),
        boundName.orElse(before.dataStoreName()),
        config,
        setup,
        secret(TenantSecret.DATASTORE_CERTIFICATE, old, Storage::certificate),
        new TenantStorageState(resource)
            .otherClaimedStores().stream()
                .filter(name -> !boundName.equals(Optional.of(name)) && !emptied.contains(name))
                .toList(),
        findings
            .last(Finding.AdmittedByOverrides.class)
            .map(Finding.AdmittedByOverrides::stores)
            .orElse(before.overrideDataStores()),
        findings.last(Finding.Usage.class).map(Finding.Usage::usage).orElse(before.usage()),
        findings.migration().orElse(before.migration()));
  }

  @Nullable Certificates certificates() {
    Certificates old = old().certificates();
    if (findings.secret(TenantSecret.CA).isEmpty()) {
      return old;
    }
    return new Certificates(
        secret(TenantSecret.CA, old, Certificates::ca),
        secret(TenantSecret.API_SERVER, old, Certificates::apiServer),
        secret(TenantSecret.KUBELET_CLIENT, old, Certificates::apiServerKubeletClient),
        secret(TenantSecret.FRONT_PROXY_CA, old, Certificates::frontProxyCA),
        secret(TenantSecret.FRONT_PROXY_CLIENT, old, Certificates::frontProxyClient),
        secret(TenantSecret.SERVICE_ACCOUNT, old, Certificates::sa),
        null);
  }

  @Nullable Kubeconfigs kubeconfigs() {
    Kubeconfigs old = old().kubeconfig();
    if (findings.secret(TenantSecret.ADMIN_KUBECONFIG).isEmpty()) {
      return old;
    }
    return new Kubeconfigs(
        secret(TenantSecret.ADMIN_KUBECONFIG, old, Kubeconfigs::admin),
        secret(TenantSecret.CONTROLLER_MANAGER_KUBECONFIG, old, Kubeconfigs::controllerManager),
        secret(TenantSecret.SCHEDULER_KUBECONFIG, old, Kubeconfigs::scheduler));
  }

  @Nullable KubeadmConfig kubeadmConfig() {
    KubeadmConfig old = old().kubeadmconfig();
    ConfigMap found =
        findings
            .last(Finding.WorkloadApplied.class)
            .map(Finding.WorkloadApplied::kubeadmConfig)
            .orElse(null);
    if (found == null) {
      return old;
    }
    String checksum = SecretData.checksumOfText(found.getData());
    return old != null && checksum.equals(old.checksum())
        ? old
        : new KubeadmConfig(found.getMetadata().getName(), checksum, now);
  }

  @Nullable KubeadmPhases kubeadmPhases() {
    KubeadmPhases old = old().kubeadmPhase();
    Optional<Finding.GuestConfigured> configured = findings.last(Finding.GuestConfigured.class);
    if (configured.isEmpty()) {
      return old;
    }
    String checksum = SecretData.checksumOfText(configured.get().clusterInfo().getData());
    return old != null && checksum.equals(old.bootstrapToken().checksum())
        ? old
        : new KubeadmPhases(new KubeadmPhase(checksum, now));
  }

  @Nullable AddonsStatus addons() {
    AddonsStatus old = old().addons();
    if (!findings.has(Finding.GuestConfigured.class)) {
      return old;
    }
    Addons wanted = resource.getSpec().addons();
    AddonsStatus before = requireNonNullElse(old, new AddonsStatus(null, null, null));
    return new AddonsStatus(
        addon(wanted.coreDNS() != null, before.coreDNS()),
        addon(wanted.kubeProxy() != null, before.kubeProxy()),
        konnectivity(wanted.konnectivity(), before.konnectivity()));
  }

  /** Call it only once the pass has applied the objects in both clusters. */
  private AddonsStatus.Konnectivity konnectivity(
      Addons.@Nullable Konnectivity wanted, AddonsStatus.@Nullable Konnectivity old) {
    if (wanted == null) {
      return NO_KONNECTIVITY;
    }
    ConfigMap egress =
        findings
            .last(Finding.WorkloadApplied.class)
            .flatMap(Finding.WorkloadApplied::egressSelector)
            .orElseThrow();
    Optional<Finding.RoutesApplied> routes = findings.last(Finding.RoutesApplied.class);
    AddonsStatus.Konnectivity before = requireNonNullElse(old, NO_KONNECTIVITY);
    String mode = wanted.agent().mode().name();
    AddonsStatus.Agent agent = before.agent();
    return new AddonsStatus.Konnectivity(
        true,
        new AddonsStatus.StoredConfigMap(
            egress.getMetadata().getName(), SecretData.checksumOfText(egress.getData())),
        secret(
            TenantSecret.KONNECTIVITY_CERTIFICATE, before, AddonsStatus.Konnectivity::certificate),
        secret(TenantSecret.KONNECTIVITY_KUBECONFIG, before, AddonsStatus.Konnectivity::kubeconfig),
        new AddonsStatus.GuestReference(KonnectivityServer.AGENT, GuestObjects.KUBE_SYSTEM, null),
        new AddonsStatus.GuestReference(Leaves.KONNECTIVITY_USER, null, null),
        agent != null && mode.equals(agent.mode())
            ? agent
            : new AddonsStatus.Agent(KonnectivityServer.AGENT, GuestObjects.KUBE_SYSTEM, mode, now),
        StatusReport.service(
            findings.last(Finding.ServiceApplied.class).orElseThrow().service(),
            wanted.server().port()),
        routes.isEmpty()
            ? before.gateway()
            : routes.get().konnectivityRoute().map(RouteReport::status).orElse(null));
  }

  private Addon addon(boolean enabled, @Nullable Addon old) {
    return old != null && old.enabled() == enabled ? old : new Addon(enabled, now);
  }

  private <T> @Nullable StoredSecret secret(
      TenantSecret secret, @Nullable T section, Function<T, @Nullable StoredSecret> entry) {
    StoredSecret old = section == null ? null : entry.apply(section);
    SecretData data = findings.secret(secret).orElse(null);
    if (data == null) {
      return old;
    }
    String checksum =
        findings
            .last(Finding.Checksums.class)
            .map(found -> found.annotated().get(secret))
            .orElseGet(data::checksum);
    return old != null && checksum.equals(old.checksum())
        ? old
        : new StoredSecret(nameOf(secret), checksum, now);
  }

  private String nameOf(TenantSecret secret) {
    return secret.nameFor(resource.getMetadata().getName());
  }

  private TenantStatus old() {
    return resource.statusOrEmpty();
  }
}
