package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tunnel.TunnelServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The pod's volumes and each container's mounts. Only the controller manager gets the CA's key. */
public final class PodVolumes {
  private static final String API_SERVER_PKI = "etc-kubernetes-pki";
  private static final String CONTROLLER_MANAGER_PKI = "controller-manager-pki";
  private static final String ENCRYPTION = "encryption-config";
  private static final List<String> TRUST_DIRECTORIES =
      List.of(
          "/etc/ca-certificates", "/usr/share/ca-certificates", "/usr/local/share/ca-certificates");

  private PodVolumes() {}

  static List<Volume> of(Tenant tenant, PodInputs inputs) {
    String name = tenant.name();
    List<Volume> volumes = new ArrayList<>(tenant.deployment().additionalVolumes());
    volumes.add(projected(API_SERVER_PKI, pki(name, inputs.store(), "ca.crt")));
    volumes.add(
        projected(
            CONTROLLER_MANAGER_PKI,
            pki(name, inputs.store(), "ca.crt", "ca.key", inputs.signingCertificate())));
    for (String directory : TRUST_DIRECTORIES) {
      volumes.add(projected(volumeOf(directory), files(name, TenantSecret.CA, "", "ca.crt")));
    }
    for (TenantSecret kubeconfig :
        List.of(TenantSecret.SCHEDULER_KUBECONFIG, TenantSecret.CONTROLLER_MANAGER_KUBECONFIG)) {
      volumes.add(ofSecret(kubeconfig.component(), kubeconfig.nameFor(name)));
    }
    if (inputs.store().usesKine()) {
      volumes.addAll(Kine.volumes(tenant));
    }
    if (tenant.konnectivity().isPresent()) {
      volumes.addAll(KonnectivityServer.volumes(tenant, inputs.store()));
    }
    TunnelServer.of(tenant).map(TunnelServer::volume).ifPresent(volumes::add);
    ApiServerFiles.volume(tenant).ifPresent(volumes::add);
    Scraping.volume(tenant).ifPresent(volumes::add);
    inputs.encryption().entry().ifPresent(entry -> volumes.add(encryptionConfig(name, entry)));
    return volumes;
  }

  static List<VolumeMount> mounts(Tenant tenant, Component component, PodInputs inputs) {
    List<VolumeMount> mounts =
        new ArrayList<>(
            component.in(tenant.deployment().additionalVolumeMounts()).orElse(List.of()));
    mounts.addAll(
        switch (component) {
          case API_SERVER -> List.of(mount(API_SERVER_PKI, ComponentFlags.PKI));
          case SCHEDULER ->
              List.of(mount(TenantSecret.SCHEDULER_KUBECONFIG.component(), "/etc/kubernetes"));
          case CONTROLLER_MANAGER ->
              List.of(
                  mount(TenantSecret.CONTROLLER_MANAGER_KUBECONFIG.component(), "/etc/kubernetes"),
                  mount(CONTROLLER_MANAGER_PKI, ComponentFlags.PKI));
        });
    if (component != Component.SCHEDULER) {
      TRUST_DIRECTORIES.forEach(directory -> mounts.add(mount(volumeOf(directory), directory)));
    }
    if (component != Component.API_SERVER) {
      Scraping.mount(tenant).ifPresent(mounts::add);
      return mounts;
    }
    if (inputs.store().usesKine()) {
      mounts.add(Kine.socket());
    }
    if (tenant.konnectivity().isPresent()) {
      mounts.addAll(KonnectivityServer.apiServerMounts());
    }
    ApiServerFiles.mount(tenant).ifPresent(mounts::add);
    if (inputs.encryption().entry().isPresent()) {
      mounts.add(mount(ENCRYPTION, EncryptionSecret.FOLDER));
    }
    return mounts;
  }

  /**
   * The same files as Kamaji's PKI folder, since users' flags may name them, but of the CA's Secret
   * only the given entries.
   */
  static VolumeProjection[] pki(String tenant, StoreWiring store, String... ofAuthority) {
    List<VolumeProjection> sources = new ArrayList<>();
    sources.add(keyPair(tenant, TenantSecret.API_SERVER, "apiserver"));
    sources.add(files(tenant, TenantSecret.CA, "", ofAuthority));
    sources.add(keyPair(tenant, TenantSecret.KUBELET_CLIENT, "apiserver-kubelet-client"));
    sources.add(files(tenant, TenantSecret.FRONT_PROXY_CA, "", "front-proxy-ca.crt"));
    sources.add(keyPair(tenant, TenantSecret.FRONT_PROXY_CLIENT, "front-proxy-client"));
    sources.add(files(tenant, TenantSecret.SERVICE_ACCOUNT, "", "sa.pub", "sa.key"));
    if (!store.usesKine()) {
      TenantSecret client = TenantSecret.DATASTORE_CERTIFICATE;
      sources.add(files(tenant, client, "etcd/", "ca.crt", "server.crt", "server.key"));
    }
    return sources.toArray(VolumeProjection[]::new);
  }

  static VolumeProjection keyPair(String tenant, TenantSecret secret, String stem) {
    return files(tenant, secret, "", stem + ".crt", stem + ".key");
  }

  private static Volume encryptionConfig(String tenant, String entry) {
    KeyToPath file = new KeyToPath(entry, null, EncryptionSecret.FILE);
    return ofSecret(ENCRYPTION, TenantSecret.ENCRYPTION.nameFor(tenant), file);
  }

  private static String volumeOf(String directory) {
    return directory.substring(1).replace('/', '-');
  }

  static Volume inMemory(String name) {
    return new VolumeBuilder()
        .withName(name)
        .withNewEmptyDir()
        .withMedium("Memory")
        .endEmptyDir()
        .build();
  }

  static Volume ofSecret(String name, String secret, KeyToPath... items) {
    return new VolumeBuilder()
        .withName(name)
        .withNewSecret()
        .withSecretName(secret)
        .withItems(items)
        .endSecret()
        .build();
  }

  public static Volume ofConfigMap(String name, String configMap, KeyToPath... items) {
    return new VolumeBuilder()
        .withName(name)
        .withNewConfigMap()
        .withName(configMap)
        .withItems(items)
        .endConfigMap()
        .build();
  }

  public static VolumeMount writable(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
  }

  public static VolumeMount mount(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path).withReadOnly(true).build();
  }

  static Volume projected(String name, VolumeProjection... sources) {
    return new VolumeBuilder()
        .withName(name)
        .withNewProjected()
        .withSources(sources)
        .endProjected()
        .build();
  }

  static VolumeProjection files(String tenant, TenantSecret secret, String folder, String... keys) {
    return new VolumeProjectionBuilder()
        .withNewSecret()
        .withName(secret.nameFor(tenant))
        .withItems(
            Arrays.stream(keys)
                .distinct()
                .map(key -> new KeyToPath(key, null, folder + key))
                .toList())
        .endSecret()
        .build();
  }
}
