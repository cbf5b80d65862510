package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What keeps a tenant with several replicas serving while nodes are drained or lost. */
public final class Availability {
  public static final String BUDGET = "disruption-budget";

  private Availability() {}

  /**
   * The PodDisruptionBudget, unless the user has one: a pod under two budgets cannot be evicted.
   *
   * @param existing the budgets in the tenant's namespace
   */
  public static Optional<PodDisruptionBudget> budget(
      Tenant tenant, Map<String, String> podLabels, List<PodDisruptionBudget> existing) {
    ObjectMeta metadata =
        HostObjects.metadata(tenant, tenant.name(), BUDGET, AdditionalMetadata.NONE).build();
    var ours = metadata.getLabels().entrySet();
    boolean usersOwn =
        existing.stream()
            .filter(other -> !other.getMetadata().getLabels().entrySet().containsAll(ours))
            .anyMatch(
                other ->
                    other.getMetadata().getName().equals(tenant.name())
                        || selects(other, podLabels));
    if (tenant.deployment().replicas() < 2 || usersOwn) {
      return Optional.empty();
    }
    return Optional.of(
        new PodDisruptionBudgetBuilder()
            .withMetadata(metadata)
            .withNewSpec()
            .withSelector(ControlPlaneDeployment.selector(tenant))
            .withNewMaxUnavailable(1)
            .withUnhealthyPodEvictionPolicy("AlwaysAllow")
            .endSpec()
            .build());
  }

  /**
   * The user's affinity if the spec places the pods, and otherwise a preference for separate nodes
   * and zones. It does not depend on the number of replicas, so that scaling restarts nothing. It
   * is not a spread constraint, which would ignore nodes that have no zone.
   */
  static @Nullable Affinity affinity(Tenant tenant) {
    DeploymentSettings settings = tenant.deployment();
    if (settings.affinity() != null || !settings.topologySpreadConstraints().isEmpty()) {
      return settings.affinity();
    }
    return new AffinityBuilder()
        .withPodAntiAffinity(
            new PodAntiAffinity(
                List.of(
                    apart(tenant, "kubernetes.io/hostname", 100),
                    apart(tenant, "topology.kubernetes.io/zone", 50)),
                List.of()))
        .build();
  }

  private static boolean selects(PodDisruptionBudget budget, Map<String, String> labels) {
    LabelSelector selector = budget.getSpec().getSelector();
    return selector != null && Selectors.matches(selector, labels);
  }

  private static WeightedPodAffinityTerm apart(Tenant tenant, String key, int weight) {
    return new WeightedPodAffinityTerm(
        new PodAffinityTermBuilder()
            .withTopologyKey(key)
            .withLabelSelector(ControlPlaneDeployment.selector(tenant))
            .build(),
        weight);
  }
}
