package io.kamaji.controller.tenant.step;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.CaRotation;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.certificates.ServiceAccountRotation;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.KeyPolicy;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Renewal;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Ensures the CAs and the service-account key, then the certificates and kubeconfigs they sign. */
@Singleton
public record CertificateStep(TenantSecrets secrets, KeySource keys, Settings settings) {
  public record Issued(Authority ca, Map<TenantSecret, SecretData> secrets) {
    public Authority frontProxyCa() {
      return Authority.of(
          requireNonNull(secrets.get(TenantSecret.FRONT_PROXY_CA)), RootKeys.FRONT_PROXY_CA);
    }

    public ServiceAccountRotation serviceAccountRotation() {
      return new ServiceAccountRotation(requireNonNull(secrets.get(TenantSecret.SERVICE_ACCOUNT)));
    }

    /** Pod annotations that restart the add-ons after a rotation of the CA or the signing key. */
    Map<String, String> addonAnnotations() {
      Map<String, String> marks = new TreeMap<>();
      caRotation().rotatedTo().ifPresent(ca -> marks.put(Annotations.TRUSTED_CA, ca));
      serviceAccountRotation()
          .rotatedTo()
          .ifPresent(key -> marks.put(Annotations.SERVICE_ACCOUNT_KEY, key));
      return marks;
    }

    public CaRotation caRotation() {
      return new CaRotation(requireNonNull(secrets.get(TenantSecret.CA)));
    }
  }

  public Issued ensure(Tenant tenant, Endpoint endpoint, boolean storeHoldsData) {
    Leaves leaves = leaves(tenant, TenantSecret.CA);
    // A tenant with data in its store has had keys, even if it no longer records them. Missing keys
    // are then reported instead of generated.
    boolean isNew = !storeHoldsData && !tenant.storageState().hasKeys();
    RootKeys roots =
        new RootKeys(tenant.name(), isNew, leaves.issuer(), leaves.renewal(), keys::rsa);
    SecretData ca = secrets.ensure(tenant, TenantSecret.CA, roots::clusterAuthority);
    SecretData frontProxy =
        secrets.ensure(tenant, TenantSecret.FRONT_PROXY_CA, roots::frontProxyAuthority);
    Map<TenantSecret, SecretData> stored =
        new EnumMap<>(
            Map.of(
                TenantSecret.CA, ca,
                TenantSecret.FRONT_PROXY_CA, frontProxy,
                TenantSecret.SERVICE_ACCOUNT,
                    secrets.ensure(
                        tenant, TenantSecret.SERVICE_ACCOUNT, roots::serviceAccountKey)));

    Authority authority = Authority.of(ca, RootKeys.CA);
    Authority frontProxyAuthority = Authority.of(frontProxy, RootKeys.FRONT_PROXY_CA);
    for (TenantSecret secret :
        leaves.of(tenant, endpoint, authority, frontProxyAuthority).keySet()) {
      SecretContent content =
          requireNonNull(
              leaves(tenant, secret)
                  .of(tenant, endpoint, authority, frontProxyAuthority)
                  .get(secret));
      // Konnectivity's kubeconfig embeds this certificate, so a request to rotate the kubeconfig
      // must rotate the certificate.
      boolean forced =
          secret == TenantSecret.KONNECTIVITY_CERTIFICATE
              && secrets
                  .annotation(tenant, TenantSecret.KONNECTIVITY_KUBECONFIG, Annotations.ROTATE)
                  .filter(String::isEmpty)
                  .isPresent();
      stored.put(
          secret,
          secrets.ensure(tenant, secret, (data, rotate) -> content.next(data, rotate || forced)));
    }
    SecretData konnectivity = stored.get(TenantSecret.KONNECTIVITY_CERTIFICATE);
    if (konnectivity != null) {
      stored.put(
          TenantSecret.KONNECTIVITY_KUBECONFIG,
          secrets.ensure(
              tenant,
              TenantSecret.KONNECTIVITY_KUBECONFIG,
              Leaves.konnectivityKubeconfig(tenant, authority, konnectivity)));
    }
    return new Issued(authority, stored);
  }

  public StoredLeaves storedLeaves(TenantControlPlane tenant) {
    return new StoredLeaves(tenant, secrets, keys, settings);
  }

  /**
   * Issues the content of one Secret. A paused Secret is not renewed early, but it still is at the
   * expiry deadline, because it would stop working.
   */
  public Leaves leaves(Tenant tenant, TenantSecret secret) {
    Issuer issuer = keys.issuer(tenant.keyAlgorithm());
    boolean early =
        secret.certificateFormat().isPresent()
            && secrets.annotation(tenant, secret, Annotations.PAUSED).isEmpty();
    return new Leaves(
        issuer,
        early
            ? new KeyPolicy(tenant.resource()).renewal(issuer.now(), settings.expiryDeadline())
            : new Renewal(issuer.now(), settings.expiryDeadline()),
        secrets.annotation(tenant, secret, Annotations.CHECKSUM));
  }

  /**
   * The checksums annotated on the kubeconfigs. Status must repeat them: Kamaji, if it is put back,
   * issues a kubeconfig again when the two differ.
   */
  public Map<TenantSecret, String> kubeconfigChecksums(Tenant tenant) {
    Map<TenantSecret, String> checksums = new EnumMap<>(TenantSecret.class);
    for (TenantSecret secret : TenantSecret.values()) {
      if (secret.certificateFormat().equals(Optional.of(CertificateFormat.KUBECONFIG))) {
        secrets
            .annotation(tenant, secret, Annotations.CHECKSUM)
            .ifPresent(sum -> checksums.put(secret, sum));
      }
    }
    return checksums;
  }

  public Duration untilRenewal(Tenant tenant, Map<TenantSecret, SecretData> stored) {
    Duration soonest = settings.resyncPeriod();
    for (TenantSecret secret : stored.keySet()) {
      Renewal renewal = leaves(tenant, secret).renewal();
      CertificateFormat format = secret.certificateFormat().orElse(CertificateFormat.X509);
      for (X509Certificate certificate : format.certificates(stored.get(secret))) {
        Duration wait = Duration.between(renewal.now(), renewal.dueAt(certificate));
        if (!wait.isNegative() && wait.compareTo(soonest) < 0) {
          soonest = wait;
        }
      }
    }
    return soonest;
  }
}
