package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.kamaji.api.gateway.ParentReference;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects that run and expose the control plane. */
@ValidationRule(
    value = "!(has(self.ingress) && has(self.gateway))",
    message = "set either ingress or gateway, not both")
public record ControlPlane(
    @JsonPropertyDescription(
            "The Deployment that runs the API server, controller manager and scheduler.")
        @Default("{}")
        DeploymentSettings deployment,
    @JsonPropertyDescription("The Service in front of the API server.") @Default("{}")
        ServiceSettings service,
    @JsonPropertyDescription(
            "An Ingress in front of the Service. Its controller must pass TLS through.")
        @Nullable IngressSettings ingress,
    @JsonPropertyDescription("A Gateway API TLSRoute in front of the Service.")
        @Nullable GatewaySettings gateway,
    @JsonPropertyDescription(SharedAddressSettings.DESCRIPTION)
        @Nullable SharedAddressSettings sharedAddress) {

  @ValidationRule(
      value =
          "(has(self.headless) && self.headless) == (has(oldSelf.headless) && oldSelf.headless)",
      message = "headless cannot be changed")
  public record ServiceSettings(
      @JsonPropertyDescription("Metadata to add to the Service.") @Default("{}")
          AdditionalMetadata additionalMetadata,
      @JsonPropertyDescription("More ports on the Service, for additional containers.")
          @EmptyIfAbsent
          List<AdditionalPort> additionalPorts,
      @JsonPropertyDescription("Whether a load balancer also gets node ports. Defaults to true.")
          @Nullable Boolean allocateLoadBalancerNodePorts,
      @JsonPropertyDescription(
              "Whether the Service has no cluster IP. Needs serviceType ClusterIP and"
                  + " networkProfile.address, and cannot be changed.")
          @Nullable Boolean headless,
      @JsonPropertyDescription(
              "IP address to ask the load balancer for. Some load balancers refuse a Service that"
                  + " asks.")
          @ValidationRule(value = "isIP(self)", message = "loadBalancerIP must be an IP address")
          @Nullable String loadBalancerIP,
      @JsonPropertyDescription(
              "How the API server is exposed. NodePort needs networkProfile.address, and uses"
                  + " networkProfile.port as the node port. Needed unless the tenant has a class,"
                  + " or the operator a shared address.")
          ServiceType serviceType) {
    public boolean omitsClusterIp() {
      return Boolean.TRUE.equals(headless);
    }
  }

  public enum ServiceType {
    @JsonProperty("ClusterIP")
    CLUSTER_IP,
    @JsonProperty("NodePort")
    NODE_PORT,
    @JsonProperty("LoadBalancer")
    LOAD_BALANCER
  }

  public record AdditionalPort(
      @JsonPropertyDescription("Name of the port, unique in the Service.") @Required String name,
      @JsonPropertyDescription("The port's IP protocol.") @Default("TCP") Protocol protocol,
      @JsonPropertyDescription("The application protocol, as a hint to load balancers.")
          @Nullable String appProtocol,
      @JsonPropertyDescription("The port on the Service.") @Required int port,
      @JsonPropertyDescription("Number or name of the port on the pod.") @Required
          IntOrString targetPort) {}

  public enum Protocol {
    TCP,
    UDP,
    SCTP
  }

  public record IngressSettings(
      @JsonPropertyDescription("Metadata to add to the Ingress.")
          @Nullable AdditionalMetadata additionalMetadata,
      @JsonPropertyDescription("The IngressClass to use.") @Nullable String ingressClassName,
      @JsonPropertyDescription("Public name of the API server, as HOST or HOST:PORT.")
          @Nullable String hostname) {}

  public record GatewaySettings(
      @JsonPropertyDescription("Metadata to add to the route.")
          @Nullable AdditionalMetadata additionalMetadata,
      @JsonPropertyDescription("The Gateways that the route attaches to.") @EmptyIfAbsent
          List<ParentReference> parentRefs,
      @JsonPropertyDescription("Public name of the API server.")
          @Size(min = 1, max = 253)
          @Pattern("^(\\*\\.)?" + ParentReference.DNS_NAME + "$")
          @Nullable String hostname,
      @JsonPropertyDescription(
              "The port at which clients reach that name. Defaults to networkProfile.port.")
          @Min(1)
          @Max(65535)
          @Nullable Integer port) {}
}
