package io.kamaji.model.generator;

import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.Annotations;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import java.util.Optional;

/** When a generated Secret has outlived its purpose. In any doubt it has not. */
public final class StaleSecrets {
  private StaleSecrets() {}

  /** The Secrets of a tenant that is gone are the garbage collector's, so it takes a tenant. */
  public static boolean isLeftover(
      Optional<KubeconfigGenerator> generator,
      TenantControlPlane tenant,
      Optional<Namespace> namespace) {
    if (Annotations.isPaused(tenant) || generator.filter(Annotations::isPaused).isPresent()) {
      return false;
    }
    if (generator.isEmpty() || generator.get().isMarkedForDeletion()) {
      return true;
    }
    try {
      return TenantSelection.of(generator.get()).excludes(tenant, namespace);
    } catch (InvalidField mistyped) {
      return false;
    }
  }
}
