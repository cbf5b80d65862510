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
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Ensures the CAs and the service-account key, then what they sign. */
@Singleton
public final class CertificateStep {
  public record Issued(Authority ca, Map<TenantSecret, SecretData> secrets) {
    public Authority frontProxyCa() {
      return Authority.of(
          requireNonNull(secrets.get(TenantSecret.FRONT_PROXY_CA)), RootKeys.FRONT_PROXY_CA);
    }

    public ServiceAccountRotation serviceAccountRotation() {
      return new ServiceAccountRotation(requireNonNull(secrets.get(TenantSecret.SERVICE_ACCOUNT)));
    }

    /** The annotations that restart the add-ons' pods once a CA or a signing key is new. */
    Map<String, String> addonMarks() {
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

  private final TenantSecrets secrets;
  private final KeySource keys;
  private final Settings settings;

  CertificateStep(TenantSecrets secrets, KeySource keys, Settings settings) {
    this.secrets = secrets;
    this.keys = keys;
    this.settings = settings;
  }

  public Issued ensure(Tenant tenant, Endpoint endpoint, boolean storeHoldsData) {
    Leaves leaves = leaves(tenant, TenantSecret.CA);
    // Data in the store was written under keys, whether or not the tenant still records them.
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
      // Konnectivity's kubeconfig has no key but this one, so rotating either means both.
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
    SecretData tunnel = stored.get(TenantSecret.KONNECTIVITY_CERTIFICATE);
    if (tunnel != null) {
      stored.put(
          TenantSecret.KONNECTIVITY_KUBECONFIG,
          secrets.ensure(
              tenant,
              TenantSecret.KONNECTIVITY_KUBECONFIG,
              Leaves.konnectivityKubeconfig(tenant, authority, tunnel)));
    }
    return new Issued(authority, stored);
  }

  /** For a tenant whose pass has ended early. Gives its leaves as they are afterwards. */
  public StoredLeaves storedLeaves(TenantControlPlane tenant) {
    return new StoredLeaves(tenant, secrets, keys, settings);
  }

  /**
   * A paused Secret is not renewed early; it still is at the deadline, as it would stop working.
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

  /** As annotated, since Kamaji would issue a kubeconfig again if status had another sum. */
  public Map<TenantSecret, String> kubeconfigChecksums(Tenant tenant) {
    Map<TenantSecret, String> checksums = new EnumMap<>(TenantSecret.class);
    Arrays.stream(TenantSecret.values())
        .filter(
            secret -> secret.certificateFormat().equals(Optional.of(CertificateFormat.KUBECONFIG)))
        .forEach(
            secret ->
                secrets
                    .annotation(tenant, secret, Annotations.CHECKSUM)
                    .ifPresent(sum -> checksums.put(secret, sum)));
    return checksums;
  }

  public Duration untilRenewal(Tenant tenant, Map<TenantSecret, SecretData> stored) {
    Stream<Duration> renewals =
        stored.entrySet().stream()
            .flatMap(
                entry -> {
                  Renewal renewal = leaves(tenant, entry.getKey()).renewal();
                  return entry
                      .getKey()
                      .certificateFormat()
                      .orElse(CertificateFormat.X509)
                      .certificates(entry.getValue())
                      .stream()
                      .map(
                          certificate ->
                              Duration.between(renewal.now(), renewal.dueAt(certificate)));
                })
            .filter(wait -> !wait.isNegative());
    return Stream.concat(renewals, Stream.of(settings.resyncPeriod()))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
