package io.kamaji.model.generator;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Yaml;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Pem;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.util.Optional;
import java.util.TreeSet;

/**
 * What a generated kubeconfig takes from its tenant's own Secrets.
 *
 * @param authority the certificates that the client trusts, as PEM
 */
public record KubeconfigTemplate(
    String cluster, String server, String serverName, String authority, Credential signer) {

  /** Reads the entry {@code key} of the admin kubeconfigs, or throws what it waits for. */
  public static KubeconfigTemplate of(
      TenantControlPlane tenant, String key, Optional<Secret> admin, Optional<Secret> ca) {
    String adminName = TenantSecret.ADMIN_KUBECONFIG.nameFor(tenant.getMetadata().getName());
    SecretData entries = own(tenant, TenantSecret.ADMIN_KUBECONFIG, admin);
    if (!entries.has(key)) {
      throw new InvalidField(
          "spec.controlPlaneEndpointFrom",
          "Secret %s has the keys %s, and no \"%s\""
              .formatted(adminName, new TreeSet<>(entries.encoded().keySet()), key));
    }
    Kubeconfig source = Kubeconfig.parse(entries.text(key)).orElse(null);
    if (source == null || source.server().isEmpty()) {
      throw new Blocked(
          "TemplateUnusable", key + " in Secret " + adminName + " is not a kubeconfig.");
    }
    Credential signer = signer(tenant, own(tenant, TenantSecret.CA, ca));
    // A new CA reaches its own Secret first. A kubeconfig made in between would never work.
    if (Pem.certificatesOrNone(source.authority()).stream()
        .noneMatch(trusted -> trusted.getPublicKey().equals(signer.certificate().getPublicKey()))) {
      throw new Blocked("Waiting", "Secret " + adminName + " does not trust the tenant's CA yet.");
    }
    String cluster =
        Yaml.read(entries.text(key), Config.class).orElseThrow().getClusters().get(0).getName();
    return new KubeconfigTemplate(
        requireNonNullElse(cluster, tenant.getMetadata().getName()),
        source.server(),
        source.serverName(),
        source.authority(),
        signer);
  }

  boolean isFollowedBy(Kubeconfig kubeconfig) {
    return kubeconfig.server().equals(server)
        && kubeconfig.serverName().equals(serverName)
        && Pem.certificatesOrNone(kubeconfig.authority()).equals(Pem.certificatesOrNone(authority));
  }

  private static SecretData own(
      TenantControlPlane tenant, TenantSecret kind, Optional<Secret> found) {
    String name = tenant.getMetadata().getName();
    ObjectMeta metadata = found.map(Secret::getMetadata).orElseGet(ObjectMeta::new);
    if (!name.equals(metadata.getLabels().get(Labels.NAME))
        || metadata.getOwnerReferences().stream()
            .anyMatch(owner -> GeneratedSecret.isAnotherTenant(owner, tenant))) {
      throw new Blocked(
          "Waiting",
          "The tenant has no Secret " + kind.nameFor(name) + " yet; its conditions say why.");
    }
    return SecretData.of(found.orElseThrow());
  }

  private static Credential signer(TenantControlPlane tenant, SecretData ca) {
    try {
      return Authority.of(ca, RootKeys.CA).signer();
    } catch (InvalidPemException e) {
      throw new Blocked(
          "KeyUnusable",
          "Secret %s cannot be used: %s."
              .formatted(TenantSecret.CA.nameFor(tenant.getMetadata().getName()), e.getMessage()));
    }
  }
}
