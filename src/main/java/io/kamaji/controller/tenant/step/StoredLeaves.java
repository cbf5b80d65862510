package io.kamaji.controller.tenant.step;

import static java.util.function.Predicate.not;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.LeafAddresses;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.tenant.KeyPolicy;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Renewal;
import io.kamaji.value.SecretData;
import java.security.cert.X509Certificate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Renews a tenant's leaf certificates from its Secrets alone, without reading the spec's addresses.
 * It issues only those that are due or whose rotation was requested, with the same addresses as
 * before.
 */
public record StoredLeaves(
    TenantControlPlane tenant, TenantSecrets secrets, KeySource keys, Settings settings) {
  private static final Logger LOG = Logger.getLogger(StoredLeaves.class);

  /** Returns every leaf that the tenant has, whether it was renewed or not. */
  public Map<TenantSecret, SecretData> renew() {
    boolean konnectivityRotates =
        secrets
            .find(tenant, TenantSecret.KONNECTIVITY_KUBECONFIG)
            .filter(Annotations::asksForRotation)
            .isPresent();
    for (TenantSecret leaf : Leaves.SIGNED) {
      boolean forced = leaf == TenantSecret.KONNECTIVITY_CERTIFICATE && konnectivityRotates;
      logFailure(leaf, () -> renewIfDue(leaf, forced));
    }
    logFailure(TenantSecret.KONNECTIVITY_KUBECONFIG, this::updateKonnectivityKubeconfig);
    Map<TenantSecret, SecretData> stored = new EnumMap<>(TenantSecret.class);
    Stream.concat(Leaves.SIGNED.stream(), Stream.of(TenantSecret.KONNECTIVITY_KUBECONFIG))
        .forEach(leaf -> content(leaf).ifPresent(data -> stored.put(leaf, data)));
    return stored;
  }

  /**
   * Whether every Secret that the pods mount is usable. If not, the running pods must not be
   * replaced: they may hold the last copy of a key.
   */
  public boolean newPodsCouldStart(Deployment pods) {
    return ControlPlaneDeployment.secretsOf(pods).stream()
            .allMatch(secret -> content(secret).filter(not(SecretData.EMPTY::equals)).isPresent())
        && authorityOf(TenantSecret.API_SERVER).isPresent()
        && authorityOf(TenantSecret.FRONT_PROXY_CLIENT).isPresent()
        && hasServiceAccountKey();
  }

  private void renewIfDue(TenantSecret leaf, boolean forced) {
    Secret stored = secrets.find(tenant, leaf).orElse(null);
    // A damaged leaf is skipped, because its addresses cannot be read from it.
    if (stored == null || certificatesIn(leaf, stored).isEmpty()) {
      return;
    }
    if (forced || Annotations.asksForRotation(stored) || isDue(leaf, stored)) {
      authorityOf(leaf).ifPresent(ca -> issue(leaf, ca));
    }
  }

  private boolean hasServiceAccountKey() {
    try {
      return content(TenantSecret.SERVICE_ACCOUNT)
          .map(data -> Pem.privateKey(data.text("sa.key")))
          .isPresent();
    } catch (InvalidPemException e) {
      return false;
    }
  }

  private boolean isDue(TenantSecret leaf, Secret stored) {
    Renewal latest = new Renewal(issuer().now(), settings.expiryDeadline());
    Renewal renewal =
        Annotations.isPaused(stored)
            ? latest
            : new KeyPolicy(tenant).renewal(latest.now(), latest.deadline());
    return certificatesIn(leaf, stored).stream()
        .anyMatch(certificate -> !renewal.now().isBefore(renewal.dueAt(certificate)));
  }

  private void issue(TenantSecret leaf, Authority ca) {
    Issuer issuer = issuer();
    Leaves leaves = new Leaves(issuer, new Renewal(issuer.now(), settings.expiryDeadline()));
    String name = tenant.getMetadata().getName();
    secrets.ensure(
        tenant,
        leaf,
        (stored, rotate) ->
            leaves
                .content(leaf, LeafAddresses.in(name, Leaves.ownEntries(leaf, stored)), ca)
                .next(stored, /* rotate= */ true));
  }

  private void updateKonnectivityKubeconfig() {
    TenantSecret kubeconfig = TenantSecret.KONNECTIVITY_KUBECONFIG;
    Optional<SecretData> certificate = content(TenantSecret.KONNECTIVITY_CERTIFICATE);
    if (certificate.isPresent() && content(kubeconfig).isPresent()) {
      authorityOf(kubeconfig)
          .ifPresent(
              ca ->
                  secrets.ensure(
                      tenant, kubeconfig, Leaves.konnectivityKubeconfig(ca, certificate.get())));
    }
  }

  /** Empty for a CA that is missing or unusable, which the pass reports when it gets there. */
  private Optional<Authority> authorityOf(TenantSecret leaf) {
    try {
      return leaf == TenantSecret.FRONT_PROXY_CLIENT
          ? content(TenantSecret.FRONT_PROXY_CA)
              .map(data -> Authority.of(data, RootKeys.FRONT_PROXY_CA))
          : content(TenantSecret.CA).map(data -> Authority.of(data, RootKeys.CA));
    } catch (InvalidPemException e) {
      return Optional.empty();
    }
  }

  /** Logs a failure and goes on, so that one unwritable Secret does not let the others expire. */
  private void logFailure(TenantSecret leaf, Runnable work) {
    try {
      work.run();
    } catch (KubernetesClientException | NameTakenException | InvalidPemException e) {
      LOG.warnf(
          "Secret %s/%s cannot be renewed: %s",
          tenant.getMetadata().getNamespace(),
          leaf.nameFor(tenant.getMetadata().getName()),
          e instanceof KubernetesClientException refusal
              ? ApiErrors.describe(refusal)
              : e.getMessage());
    }
  }

  private Optional<SecretData> content(TenantSecret secret) {
    return secrets.find(tenant, secret).map(SecretData::of);
  }

  private Issuer issuer() {
    return keys.issuer(new KeyPolicy(tenant).algorithm());
  }

  private static List<X509Certificate> certificatesIn(TenantSecret leaf, Secret stored) {
    return leaf.certificateFormat()
        .orElseThrow()
        .certificates(Leaves.ownEntries(leaf, SecretData.of(stored)));
  }
}
