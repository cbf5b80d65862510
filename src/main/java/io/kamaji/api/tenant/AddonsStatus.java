package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.kamaji.api.gateway.GatewayStatus;
import io.kamaji.api.tenant.TenantStatus.StoredSecret;
import org.jspecify.annotations.Nullable;

/** The components that were applied inside the tenant. */
public record AddonsStatus(
    @JsonPropertyDescription("Cluster DNS.") @Nullable Addon coreDNS,
    @JsonPropertyDescription("The Service proxy.") @Nullable Addon kubeProxy,
    @JsonPropertyDescription("The tunnel to the workers.") @Nullable Konnectivity konnectivity) {

  public record Addon(
      @JsonPropertyDescription("Whether the component is applied.") @Required boolean enabled,
      @JsonPropertyDescription("When that last changed.") @Nullable String lastUpdate) {}

  public record Konnectivity(
      @JsonPropertyDescription("Whether the component is applied.") @Required boolean enabled,
      @JsonPropertyDescription("The egress selector's ConfigMap.")
          @Nullable StoredConfigMap configMap,
      @JsonPropertyDescription("The server's certificate.") @Nullable StoredSecret certificate,
      @JsonPropertyDescription("The server's kubeconfig.") @Nullable StoredSecret kubeconfig,
      @JsonPropertyDescription("The agent's ServiceAccount.") @Nullable GuestReference sa,
      @JsonPropertyDescription("The server's binding.") @Nullable GuestReference clusterrolebinding,
      @JsonPropertyDescription("The agent's workload.") @Nullable Agent agent,
      @JsonPropertyDescription("The Service's status.")
          ResourcesStatus.@Nullable ServiceSummary service,
      @JsonPropertyDescription("The route's status.") @Nullable GatewayStatus gateway) {}

  public record StoredConfigMap(
      @JsonPropertyDescription("Name of the ConfigMap.") @Nullable String name,
      @JsonPropertyDescription("MD5 of its values.") @Nullable String checksum) {}

  public record GuestReference(
      @JsonPropertyDescription("Name inside the tenant.") @Nullable String name,
      @JsonPropertyDescription("Namespace inside the tenant.") @Nullable String namespace,
      @JsonPropertyDescription("When this entry last changed.") @Nullable String lastUpdate) {}

  public record Agent(
      @JsonPropertyDescription("Name inside the tenant.") @Nullable String name,
      @JsonPropertyDescription("Namespace inside the tenant.") @Nullable String namespace,
      @JsonPropertyDescription("The kind of workload.") @Nullable String mode,
      @JsonPropertyDescription("When this entry last changed.") @Nullable String lastUpdate) {}
}
