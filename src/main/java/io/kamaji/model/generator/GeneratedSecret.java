package io.kamaji.model.generator;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The name, labels and owner of the Secret that holds one generator's kubeconfig for a tenant. */
public record GeneratedSecret(String generator, TenantControlPlane tenant) {
  /** The reason for a refusal that ends when someone else's Secret goes. */
  public static final String NAME_TAKEN = "NameTaken";

  private static final List<String> RESERVED_ENDINGS =
      Arrays.stream(TenantSecret.values()).map(own -> "-" + own.component()).toList();

  /** The generator and the tenant of a stored Secret, by name. */
  public record Origin(String generator, String tenant) {}

  public static String name(String tenant, String generator) {
    return tenant + "-" + generator;
  }

  /**
   * Empty for any Secret that is not ours to delete: one that Kamaji left behind and we never
   * adopted, a copy under another name, or a tenant's own that Kamaji's generator wrote into.
   */
  public static Optional<Origin> originOf(Secret secret) {
    String name = secret.getMetadata().getName();
    String generator = label(secret, KubeconfigGenerator.MANAGED_BY).orElse(null);
    if (generator == null
        || label(secret, Labels.PROJECT).isEmpty()
        || !name.endsWith("-" + generator)
        || reservedEnding(name).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        new Origin(generator, name.substring(0, name.length() - generator.length() - 1)));
  }

  public String name() {
    return name(tenant.getMetadata().getName(), generator);
  }

  /** Refuses a name that another tenant's own Secret could have, even one that is created later. */
  public void requireUnreservedName() {
    Optional<String> ending = reservedEnding(name());
    if (ending.isPresent()) {
      throw new Blocked(
          "NameReserved",
          "The name %s is reserved for a Secret of a tenant called %s. Give the generator another name."
              .formatted(name(), name().substring(0, name().length() - ending.get().length())));
    }
  }

  public void requireOurs(Secret stored) {
    if (!label(stored, KubeconfigGenerator.MANAGED_BY).equals(Optional.of(generator))) {
      throw new Blocked(
          NAME_TAKEN,
          "Secret %s exists without the label %s=%s. Remove it, or give the generator another name."
              .formatted(name(), KubeconfigGenerator.MANAGED_BY, generator));
    }
  }

  /** The Secret as it should be, with all that others have added to the stored one. */
  public Secret holding(SecretData data, Optional<Secret> stored, Instant now) {
    ObjectMetaBuilder metadata =
        stored
            .map(secret -> secret.getMetadata().edit())
            .orElseGet(ObjectMetaBuilder::new)
            .withNamespace(tenant.getMetadata().getNamespace())
            .withName(name())
            // Not Labels.NAME, which would make it count as one of the tenant's own.
            .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
            .addToLabels(KubeconfigGenerator.MANAGED_BY, generator)
            .addToLabels(KubeconfigGenerator.MANAGED_FOR, tenant.getMetadata().getName())
            .addToLabels(Labels.CERTIFICATE_LIFECYCLE, CertificateFormat.KUBECONFIG.label());
    metadata.withOwnerReferences(
        owners(stored.map(secret -> secret.getMetadata().getOwnerReferences()).orElse(List.of())));
    if (stored.filter(Annotations::asksForRotation).isPresent()) {
      metadata.addToAnnotations(Annotations.ROTATE, Conditions.timestamp(now));
    }
    return stored
        .map(Secret::edit)
        .orElseGet(SecretBuilder::new)
        .withMetadata(metadata.build())
        .withData(data.encoded())
        .build();
  }

  /** Whether the owner is another tenant, which includes an earlier one of the same name. */
  static boolean isAnotherTenant(OwnerReference owner, TenantControlPlane tenant) {
    return owner.getKind().equals(tenant.getKind())
        && !owner.getUid().equals(tenant.getMetadata().getUid());
  }

  private List<OwnerReference> owners(List<OwnerReference> stored) {
    List<OwnerReference> owners = new ArrayList<>(stored);
    owners.removeIf(owner -> isAnotherTenant(owner, tenant));
    if (owners.stream().noneMatch(owner -> Boolean.TRUE.equals(owner.getController()))) {
      owners.removeIf(owner -> owner.getKind().equals(tenant.getKind()));
      owners.add(HostObjects.controllerReference(tenant));
    }
    return owners;
  }

  private static Optional<String> reservedEnding(String name) {
    return RESERVED_ENDINGS.stream().filter(name::endsWith).findFirst();
  }

  private static Optional<String> label(Secret secret, String key) {
    return Optional.ofNullable(secret.getMetadata().getLabels().get(key));
  }
}
