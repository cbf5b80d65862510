package io.kamaji.api.capi;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.SharedAddressSettings;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a KamajiControlPlane's API server is exposed. */
@ValidationRule(
    value =
        "!has(self.loadBalancerConfig) || !has(self.loadBalancerConfig.loadBalancerSourceRanges) ||"
            + " (size(self.loadBalancerConfig.loadBalancerSourceRanges) == 0 || self.serviceType =="
            + " 'LoadBalancer')",
    message = "loadBalancerConfig.loadBalancerSourceRanges needs serviceType LoadBalancer")
@ValidationRule(
    value =
        "!has(self.loadBalancerConfig) || !has(self.loadBalancerConfig.loadBalancerClass) ||"
            + " self.serviceType == 'LoadBalancer'",
    message = "loadBalancerConfig.loadBalancerClass needs serviceType LoadBalancer")
@ValidationRule(
    value = "!has(self.allocateLoadBalancerNodePorts) || self.serviceType == 'LoadBalancer'",
    message = "allocateLoadBalancerNodePorts needs serviceType LoadBalancer")
public record ControlPlaneNetwork(
    @JsonPropertyDescription("The type of the Service. NodePort needs serviceAddress.")
        @Default("LoadBalancer")
        ControlPlane.ServiceType serviceType,
    @JsonPropertyDescription("Whether a load balancer also gets node ports. Defaults to true.")
        @Nullable Boolean allocateLoadBalancerNodePorts,
    @JsonPropertyDescription(
            "Whether the Service has no cluster IP. Needs serviceType ClusterIP and serviceAddress,"
                + " and cannot be changed.")
        @Nullable Boolean headless,
    @JsonPropertyDescription(
            "IP address at which clients reach the Service. Defaults to its cluster IP or load"
                + " balancer IP.")
        @Nullable String serviceAddress,
    @JsonPropertyDescription(
            "Whether to ask the load balancer for serviceAddress. By default it is asked, unless"
                + " one of serviceAnnotations names the address or Kamaji made the Service.")
        @Nullable Boolean requestServiceAddress,
    @JsonPropertyDescription("IP address that workers use, when it differs from the Service's.")
        @Nullable String advertiseAddress,
    @JsonPropertyDescription("Labels to add to the Service.") @EmptyIfAbsent
        Map<String, String> serviceLabels,
    @JsonPropertyDescription("Annotations to add to the Service.") @EmptyIfAbsent
        Map<String, String> serviceAnnotations,
    @JsonPropertyDescription("More ports on the Service, for extra containers.") @EmptyIfAbsent
        List<ControlPlane.AdditionalPort> additionalServicePorts,
    @JsonPropertyDescription(
            "More IP addresses and DNS names, without ports, for the API server's certificate.")
        @EmptyIfAbsent
        List<String> certSANs,
    @JsonPropertyDescription(
            "Addresses of the cluster's DNS. Defaults to .10 or ::10 of each Service range.")
        @EmptyIfAbsent
        List<String> dnsServiceIPs,
    @JsonPropertyDescription("Settings for a Service of type LoadBalancer.")
        @Nullable LoadBalancer loadBalancerConfig,
    @JsonPropertyDescription(
            "An Ingress in front of the Service. Its controller must pass TLS through.")
        @Nullable Ingress ingress,
    @JsonPropertyDescription(
            "A Gateway API TLSRoute in front of the Service, in place of an Ingress.")
        @Nullable Gateway gateway,
    @JsonPropertyDescription(SharedAddressSettings.DESCRIPTION)
        @Nullable SharedAddressSettings sharedAddress) {

  @ValidationRule(
      value = "has(self.loadBalancerClass) == has(oldSelf.loadBalancerClass)",
      message = "loadBalancerClass cannot be added or removed")
  public record LoadBalancer(
      @JsonPropertyDescription("The load balancer implementation to use.")
          @Size(min = 1)
          @ValidationRule(
              value = "self == oldSelf",
              message = "loadBalancerClass cannot be changed")
          @Nullable String loadBalancerClass,
      @JsonPropertyDescription("Client ranges that the load balancer admits.") @EmptyIfAbsent
          List<String> loadBalancerSourceRanges) {}

  public record Ingress(
      @JsonPropertyDescription(
              "Public name of the API server, as HOST or HOST:PORT. The port defaults to 443.")
          @Required
          @Size(min = 1)
          String hostname,
      @JsonPropertyDescription("The IngressClass to use.") @Nullable String className,
      @JsonPropertyDescription("Labels to add to the Ingress.") @EmptyIfAbsent
          Map<String, String> extraLabels,
      @JsonPropertyDescription("Annotations to add to the Ingress.") @EmptyIfAbsent
          Map<String, String> extraAnnotations) {}

  public record Gateway(
      @JsonPropertyDescription(
              "Public name of the API server, as HOST or HOST:PORT. The port defaults to the"
                  + " listener's, or 443.")
          @Required
          @Size(min = 1)
          String hostname,
      @JsonPropertyDescription("Name of the Gateway.") @Required @Size(min = 1) String name,
      @JsonPropertyDescription("Namespace of the Gateway.") @Required @Size(min = 1)
          String namespace,
      @JsonPropertyDescription("Name of the listener.") @Size(min = 1, max = 253)
          @Nullable String sectionName,
      @JsonPropertyDescription("Port of the listener.") @Min(1) @Max(65535) @Nullable Integer port,
      @JsonPropertyDescription("Labels to add to the route.") @EmptyIfAbsent
          Map<String, String> extraLabels,
      @JsonPropertyDescription("Annotations to add to the route.") @EmptyIfAbsent
          Map<String, String> extraAnnotations) {}
}
