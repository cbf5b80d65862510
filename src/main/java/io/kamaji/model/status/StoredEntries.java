package io.kamaji.model.status;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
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
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of status that name a stored object and say when its content last changed. */
record StoredEntries(TenantControlPlane resource, Findings findings, String now) {

  @Nullable Storage storage() {
    Storage old = old().storage();
    if (findings.storeReleased) {
      return null;
    }
    if (old == null && findings.dataStore == null && findings.migration == null) {
      return null;
    }
    Storage before = requireNonNullElse(old, Storage.EMPTY);
    StorageConfig config = before.config();
    StorageSetup setup = before.setup();
    SecretData data = findings.secrets.get(TenantSecret.DATASTORE_CONFIG);
    if (data != null && findings.names != null) {
      config = new StorageConfig(nameOf(TenantSecret.DATASTORE_CONFIG), data.checksum());
      if (setup == null || !data.checksum().equals(setup.checksum())) {
        setup =
            new StorageSetup(findings.names.schema(), findings.names.user(), data.checksum(), now);
      }
    }
    return new Storage(
        findings.driver == null ? before.driver() : findings.driver.name(),
        findings.dataStore == null ? before.dataStoreName() : findings.dataStore,
        config,
        setup,
        secret(TenantSecret.DATASTORE_CERTIFICATE, old, Storage::certificate),
        new TenantStorageState(resource)
            .otherClaimedStores().stream()
                .filter(name -> !name.equals(findings.dataStore))
                .toList(),
        findings.overrideStores == null ? before.overrideDataStores() : findings.overrideStores,
        findings.usage == null ? before.usage() : findings.usage,
        findings.migration == null ? before.migration() : findings.migration);
  }

  @Nullable Certificates certificates() {
    Certificates old = old().certificates();
    if (!findings.secrets.containsKey(TenantSecret.CA)) {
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
    if (!findings.secrets.containsKey(TenantSecret.ADMIN_KUBECONFIG)) {
      return old;
    }
    return new Kubeconfigs(
        secret(TenantSecret.ADMIN_KUBECONFIG, old, Kubeconfigs::admin),
        secret(TenantSecret.CONTROLLER_MANAGER_KUBECONFIG, old, Kubeconfigs::controllerManager),
        secret(TenantSecret.SCHEDULER_KUBECONFIG, old, Kubeconfigs::scheduler));
  }

  @Nullable KubeadmConfig kubeadmConfig() {
    KubeadmConfig old = old().kubeadmconfig();
    ConfigMap found = findings.kubeadmConfig;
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
    if (findings.clusterInfo == null) {
      return old;
    }
    String checksum = SecretData.checksumOfText(findings.clusterInfo.getData());
    return old != null && checksum.equals(old.bootstrapToken().checksum())
        ? old
        : new KubeadmPhases(new KubeadmPhase(checksum, now));
  }

  @Nullable AddonsStatus addons() {
    AddonsStatus old = old().addons();
    if (findings.clusterInfo == null) {
      return old;
    }
    Addons wanted = resource.getSpec().addons();
    AddonsStatus before = requireNonNullElse(old, new AddonsStatus(null, null, null));
    return new AddonsStatus(
        addon(wanted.coreDNS() != null, before.coreDNS()),
        addon(wanted.kubeProxy() != null, before.kubeProxy()),
        new KonnectivityEntry(this, before.konnectivity()).of(wanted.konnectivity()));
  }

  private Addon addon(boolean enabled, @Nullable Addon old) {
    return old != null && old.enabled() == enabled ? old : new Addon(enabled, now);
  }

  <T> @Nullable StoredSecret secret(
      TenantSecret secret, @Nullable T section, Function<T, @Nullable StoredSecret> entry) {
    StoredSecret old = section == null ? null : entry.apply(section);
    SecretData data = findings.secrets.get(secret);
    if (data == null) {
      return old;
    }
    String checksum = findings.checksums.getOrDefault(secret, data.checksum());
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
