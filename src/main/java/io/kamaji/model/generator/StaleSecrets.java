package io.kamaji.model.generator;

import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.Annotations;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import java.util.Optional;

/** Decides whether a generated Secret is no longer wanted. In any doubt it is kept. */
public final class StaleSecrets {
  private StaleSecrets() {}

  /** The tenant must exist, since the garbage collector removes the Secrets of a deleted one. */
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
