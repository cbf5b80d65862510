package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.VersionRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one of the three programs asks of its node, and how Go is told to keep within that. */
public record ComponentResources(Tenant tenant, Component component) {
  private static final String MEMORY = "memory";
  private static final String LIMIT_VARIABLE = "KAMAJI_MEMORY_LIMIT_MIB";

  /**
   * Whether the tenant gets the default requests. Only a new one does: a running one might no
   * longer fit its nodes or its namespace's quota.
   */
  public static boolean hasDefaultRequests(TenantControlPlane resource) {
    return Annotations.on(resource, Annotations.DEFAULT_REQUESTS)
        .map("true"::equals)
        .orElseGet(
            () ->
                !resource.hasFinalizer(Finalizers.TENANT)
                    && resource.statusOrEmpty().equals(TenantStatus.EMPTY)
                    && new Adoption(resource).time().isEmpty()
                    && VersionRule.highestStarted(resource, List.of()).isEmpty());
  }

  Optional<ResourceRequirements> requirements() {
    return given()
        .or(
            () ->
                hasDefaultRequests(tenant.resource()) ? Optional.of(defaults()) : Optional.empty());
  }

  List<EnvVar> environment() {
    if (tenant.adoption().keepsKamajisDefaults()) {
      return List.of();
    }
    // Go lets its heap double between collections. Half of that growth saves a tenth of the memory.
    List<EnvVar> variables = new ArrayList<>(List.of(new EnvVar("GOGC", "50", null)));
    if (given().filter(resources -> resources.getLimits().containsKey(MEMORY)).isPresent()) {
      // The limit is read from the pod, because a VerticalPodAutoscaler may have changed it there.
      variables.add(
          new EnvVarBuilder()
              .withName(LIMIT_VARIABLE)
              .withNewValueFrom()
              .withNewResourceFieldRef()
              .withResource("limits.memory")
              .withDivisor(new Quantity("1Mi"))
              .endResourceFieldRef()
              .endValueFrom()
              .build());
      // As many megabytes as the limit has mebibytes, which leaves 5% for what Go does not count.
      variables.add(new EnvVar("GOMEMLIMIT", "$(" + LIMIT_VARIABLE + ")000000", null));
    }
    return variables;
  }

  private Optional<ResourceRequirements> given() {
    return component.in(tenant.deployment().resources());
  }

  /** A little above what an idle tenant uses, as docs/reference/performance.md measures it. */
  private ResourceRequirements defaults() {
    return switch (component) {
      case API_SERVER -> requests("50m", "256Mi");
      case CONTROLLER_MANAGER -> requests("10m", "64Mi");
      case SCHEDULER -> requests("5m", "32Mi");
    };
  }

  private static ResourceRequirements requests(String cpu, String memory) {
    return new ResourceRequirementsBuilder()
        .addToRequests("cpu", new Quantity(cpu))
        .addToRequests(MEMORY, new Quantity(memory))
        .build();
  }
}
