package io.kamaji.model.generator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.Annotations;
import io.kamaji.api.generator.GeneratorSpec;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.Selectors;
import java.util.Optional;

/**
 * The tenants that a generator is for. One whose namespace has not been seen yet may be neither
 * included nor excluded, so that a late event neither issues a kubeconfig nor deletes one.
 */
public record TenantSelection(LabelSelector namespaces, LabelSelector tenants) {

  /** Throws {@link InvalidField} for a mistyped selector, which would otherwise match nothing. */
  public static TenantSelection of(KubeconfigGenerator generator) {
    GeneratorSpec spec = generator.getSpec();
    if (spec == null) {
      throw new InvalidField("spec", "is missing");
    }
    return new TenantSelection(
        Selectors.checked("spec.namespaceSelector", spec.namespaceSelector()),
        Selectors.checked("spec.tenantControlPlaneSelector", spec.tenantControlPlaneSelector()));
  }

  /**
   * Whether a generated Secret is no longer wanted. In any doubt it is kept. The tenant must exist,
   * since the garbage collector removes the Secrets of a deleted one.
   */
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
      return of(generator.get()).excludes(tenant, namespace);
    } catch (InvalidField mistyped) {
      return false;
    }
  }

  public boolean readsNamespaces() {
    return !namespaces.getMatchLabels().isEmpty() || !namespaces.getMatchExpressions().isEmpty();
  }

  public boolean includes(TenantControlPlane tenant, Optional<Namespace> namespace) {
    return !tenant.isMarkedForDeletion()
        && matches(tenants, tenant)
        && namespace.map(seen -> matches(namespaces, seen)).orElse(!readsNamespaces());
  }

  boolean excludes(TenantControlPlane tenant, Optional<Namespace> namespace) {
    return !matches(tenants, tenant)
        || namespace.filter(seen -> !matches(namespaces, seen)).isPresent();
  }

  private static boolean matches(LabelSelector selector, HasMetadata object) {
    return Selectors.matches(selector, object.getMetadata().getLabels());
  }
}
