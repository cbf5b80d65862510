package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.apps.DeploymentCondition;
import io.fabric8.kubernetes.api.model.networking.v1.IngressLoadBalancerStatus;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import io.kamaji.api.gateway.GatewayStatus;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tenant's objects in the management cluster. */
public record ResourcesStatus(
    @JsonPropertyDescription("The version that runs, and the tenant's state.")
        @Nullable VersionStatus version,
    @JsonPropertyDescription("The Deployment's status.") @Nullable DeploymentSummary deployment,
    @JsonPropertyDescription("The Service's status.") @Nullable ServiceSummary service,
    @JsonPropertyDescription("The Ingress's status.") @Nullable IngressSummary ingress,
    @JsonPropertyDescription("The route's status.") @Nullable GatewayStatus gateway) {

  public record VersionStatus(
      @JsonPropertyDescription("The version whose rollout last finished.") @Nullable String version,
      @JsonPropertyDescription(
              "The highest version whose API server has ever started; version changes are judged"
                  + " against it.")
          @Nullable String highestStarted,
      @JsonPropertyDescription("The tenant's state in one word; the conditions give the causes.")
          @Default("Provisioning")
          TenantState status) {}

  public record DeploymentSummary(
      @JsonPropertyDescription("Name of the Deployment.") @Required String name,
      @JsonPropertyDescription("Namespace of the Deployment.") @Required String namespace,
      @JsonPropertyDescription("Label selector of the pods.") @Required @LabelSelector
          String selector,
      @JsonPropertyDescription("Generation that the Deployment's controller has seen.")
          @Nullable Long observedGeneration,
      @JsonPropertyDescription("Pods that exist.") @StatusReplicas @Nullable Integer replicas,
      @JsonPropertyDescription("Pods of the present template.") @Nullable Integer updatedReplicas,
      @JsonPropertyDescription("Pods that are ready.") @Nullable Integer readyReplicas,
      @JsonPropertyDescription("Pods that are available.") @Nullable Integer availableReplicas,
      @JsonPropertyDescription("Pods that are wanted but not available.")
          @Nullable Integer unavailableReplicas,
      @JsonPropertyDescription("Pods that are stopping.") @Nullable Integer terminatingReplicas,
      @JsonPropertyDescription("Collisions of the template's hash.")
          @Nullable Integer collisionCount,
      @JsonPropertyDescription("The Deployment's conditions.") @EmptyIfAbsent
          List<DeploymentCondition> conditions,
      @JsonPropertyDescription("When this entry last changed.") @Nullable String lastUpdate) {}

  public record ServiceSummary(
      @JsonPropertyDescription("Name of the Service.") @Required String name,
      @JsonPropertyDescription("Namespace of the Service.") @Required String namespace,
      @JsonPropertyDescription("The port on the Service.") @Required int port,
      @JsonPropertyDescription("Addresses of the load balancer.")
          @Nullable LoadBalancerStatus loadBalancer,
      @JsonPropertyDescription("The Service's conditions.") @EmptyIfAbsent
          List<Condition> conditions) {}

  public record IngressSummary(
      @JsonPropertyDescription("Name of the Ingress.") @Required String name,
      @JsonPropertyDescription("Namespace of the Ingress.") @Required String namespace,
      @JsonPropertyDescription("Addresses of the load balancer.")
          @Nullable IngressLoadBalancerStatus loadBalancer) {}
}
