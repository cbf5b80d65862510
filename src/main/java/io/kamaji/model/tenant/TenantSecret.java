package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kamaji.api.Finalizers;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.value.CertificateFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Secrets of a tenant. Each is named TENANT-COMPONENT. */
public enum TenantSecret {
  CA("ca", null),
  FRONT_PROXY_CA("front-proxy-ca-certificate", null),
  SERVICE_ACCOUNT("sa-certificate", null),
  API_SERVER("api-server-certificate", CertificateFormat.X509),
  KUBELET_CLIENT("api-server-kubelet-client-certificate", CertificateFormat.X509),
  FRONT_PROXY_CLIENT("front-proxy-client-certificate", CertificateFormat.X509),
  ADMIN_KUBECONFIG("admin-kubeconfig", CertificateFormat.KUBECONFIG),
  CONTROLLER_MANAGER_KUBECONFIG("controller-manager-kubeconfig", CertificateFormat.KUBECONFIG),
  SCHEDULER_KUBECONFIG("scheduler-kubeconfig", CertificateFormat.KUBECONFIG),
  KONNECTIVITY_CERTIFICATE("konnectivity-certificate", CertificateFormat.X509),
  KONNECTIVITY_KUBECONFIG("konnectivity-kubeconfig", CertificateFormat.KUBECONFIG),
  METRICS("metrics-certificate", CertificateFormat.X509),
  DATASTORE_CONFIG("datastore-config", null),
  DATASTORE_CERTIFICATE("datastore-certificate", CertificateFormat.X509),
  DATASTORE_CLAIM("datastore-claim", null),
  ENCRYPTION("encryption-config", null);

  private final String component;
  private final @Nullable CertificateFormat certificateFormat;

  TenantSecret(String component, @Nullable CertificateFormat certificateFormat) {
    this.component = component;
    this.certificateFormat = certificateFormat;
  }

  public String component() {
    return component;
  }

  /** How the Secret holds its leaf certificates; empty if it has none that are renewed. */
  public Optional<CertificateFormat> certificateFormat() {
    return Optional.ofNullable(certificateFormat);
  }

  public String type() {
    return this == KONNECTIVITY_CERTIFICATE ? "kubernetes.io/tls" : "Opaque";
  }

  public String nameFor(String tenant) {
    return tenant + "-" + component;
  }

  public ObjectMeta metadata(Tenant tenant) {
    return metadata(tenant.resource());
  }

  public ObjectMeta metadata(TenantControlPlane tenant) {
    ObjectMetaBuilder metadata =
        HostObjects.metadata(
            tenant, nameFor(tenant.getMetadata().getName()), component, AdditionalMetadata.NONE);
    certificateFormat()
        .ifPresent(format -> metadata.addToLabels(Labels.CERTIFICATE_LIFECYCLE, format.label()));
    if (this == DATASTORE_CONFIG) {
      metadata.addToFinalizers(Finalizers.DATASTORE_SECRET);
    }
    return metadata.build();
  }
}
