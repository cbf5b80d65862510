package io.kamaji.controller.tenant.phase;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.operation.EncryptionStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.step.CertificateStep;
import io.kamaji.controller.tenant.step.StoredLeaves;
import io.kamaji.controller.tenant.step.WorkloadStep;
import io.kamaji.controller.tenant.storage.RetainedRecords;
import io.kamaji.controller.tenant.storage.StorageStep;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Ensures the tenant's CAs, certificates, kubeconfigs and encryption keys. */
@Singleton
public record CertificatePhase(
    CertificateStep certificates,
    EncryptionStep encryption,
    RetainedRecords retained,
    WorkloadStep workload,
    Caches caches) {
  private static final Logger LOG = Logger.getLogger(CertificatePhase.class);
  private static final Verdict ISSUED =
      Verdict.yes("Issued", "Every certificate and kubeconfig is valid.");

  /**
   * The tenant's keys.
   *
   * @param encryption empty for a tenant that does not encrypt its Secrets, and never has
   * @param secrets every Secret that the pods are given, the store's credentials included
   */
  public record TenantKeys(
      CertificateStep.Issued issued,
      Optional<SecretData> encryption,
      Map<TenantSecret, SecretData> secrets) {}

  public Result<TenantKeys> run(
      CurrentTenant start, StoragePhase.Stored stored, EndpointPhase.Exposed exposed) {
    Tenant tenant = stored.tenant();
    StorageStep.MainStore store = stored.main();
    CertificateStep.Issued issued =
        certificates.ensure(tenant, exposed.endpoint(), store.holdsData());
    Result<Optional<SecretData>> encryptionKeys =
        Result.done(start)
            .report(new Finding.Secrets(issued.secrets()))
            .report(unused -> new Finding.Checksums(certificates.kubeconfigChecksums(tenant)))
            .then(current -> encryption.ensure(current, tenant, store.holdsData()))
            .thenWrite(current -> recordAuthority(current, issued));
    return encryptionKeys
        .then(
            current -> {
              retained.keepKeysIfRetained(current.resource(), store.claim());
              Map<TenantSecret, SecretData> secrets = new EnumMap<>(issued.secrets());
              secrets.putAll(store.secrets());
              encryptionKeys.value().ifPresent(keys -> secrets.put(TenantSecret.ENCRYPTION, keys));
              return Result.done(current, new TenantKeys(issued, encryptionKeys.value(), secrets));
            })
        .report(new Finding.StageVerdict(Stage.CertificatesReady, ISSUED));
  }

  public Duration untilRenewal(Tenant tenant, TenantKeys keys) {
    return certificates.untilRenewal(tenant, keys.secrets());
  }

  /**
   * The fallback for a tenant whose pass did not get as far as its Deployment. Its pods keep
   * running, so their certificates must not expire while it waits.
   */
  public void renewLeaves(TenantControlPlane tenant) {
    Optional<Deployment> live = caches.deploymentOf(tenant);
    if (live.isEmpty() || tenant.isMarkedForDeletion()) {
      return;
    }
    try {
      StoredLeaves leaves = certificates.storedLeaves(tenant);
      Map<TenantSecret, SecretData> renewed = leaves.renew();
      if (leaves.newPodsCouldStart(live.get())) {
        workload.rollForRenewal(tenant, live.get(), renewed);
      }
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "TenantControlPlane %s: the pods cannot be rolled for their new certificates: %s",
          caches.tenants.getKey(tenant), ApiErrors.describe(e));
    }
  }

  /** Records the CA's fingerprint, and warns if the CA was replaced outside a rotation. */
  private static CurrentTenant recordAuthority(
      CurrentTenant current, CertificateStep.Issued issued) {
    String fingerprint = issued.ca().fingerprint();
    Optional<String> before = Annotations.on(current.resource(), Annotations.CA_FINGERPRINT);
    CurrentTenant recorded = current.record(Map.of(Annotations.CA_FINGERPRINT, fingerprint));
    if (!before.orElse(fingerprint).equals(fingerprint) && issued.caRotation().phase().isEmpty()) {
      recorded.event(
          true,
          "CertificateAuthorityChanged",
          "The CA has a new key. Workers and copies of kubeconfigs that trust the old one must be"
              + " given the new one.");
    }
    return recorded;
  }
}
