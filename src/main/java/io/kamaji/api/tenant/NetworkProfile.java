package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Addresses of the API server and of the tenant's own networks. */
public record NetworkProfile(
    @JsonPropertyDescription(
            "IP address at which clients reach the API server. Defaults to the Service's cluster IP"
                + " or load balancer IP.")
        @Nullable String address,
    @JsonPropertyDescription(
            "IP address that workers and kubeconfigs use, when it differs from the address.")
        @ValidationRule(
            value = "self == '' || isIP(self)",
            message = "advertiseAddress must be an IP address")
        @Nullable String advertiseAddress,
    @JsonPropertyDescription(
            "Put the address among the external IPs of a ClusterIP or NodePort Service.")
        boolean allowAddressAsExternalIP,
    @JsonPropertyDescription("Port of the API server, on the pods and on the Service.")
        @Default("6443")
        int port,
    @JsonPropertyDescription("More IP addresses and DNS names for the API server's certificate.")
        @EmptyIfAbsent
        List<String> certSANs,
    @JsonPropertyDescription("DNS domain of the tenant's Services.")
        @Default("cluster.local")
        @Pattern(".*\\..*")
        @ValidationRule(value = "self == oldSelf", message = "clusterDomain cannot be changed")
        String clusterDomain,
    @JsonPropertyDescription(
            "Range of the tenant's Services. Deprecated: serviceCidrs wins over it.")
        @Default("10.96.0.0/16")
        @ValidationRule(
            value = "self == '' || isCIDR(self)",
            message = "serviceCidr must be a CIDR or empty")
        String serviceCidr,
    @JsonPropertyDescription("Ranges of the tenant's Services, at most one for each IP family.")
        @Size(min = 1, max = 2)
        @ValidationRule(
            value = "self.all(x, isCIDR(x))",
            message = "each entry of serviceCidrs must be a CIDR")
        @EmptyIfAbsent
        List<String> serviceCidrs,
    @JsonPropertyDescription("Range of the tenant's pods. Deprecated: podCidrs wins over it.")
        @Default("10.244.0.0/16")
        @ValidationRule(
            value = "self == '' || isCIDR(self)",
            message = "podCidr must be a CIDR or empty")
        String podCidr,
    @JsonPropertyDescription("Ranges of the tenant's pods, at most one for each IP family.")
        @Size(min = 1, max = 2)
        @ValidationRule(
            value = "self.all(x, isCIDR(x))",
            message = "each entry of podCidrs must be a CIDR")
        @EmptyIfAbsent
        List<String> podCidrs,
    @JsonPropertyDescription(
            "Addresses of the tenant's DNS, inside its Service ranges. Defaults to .10 or ::10 of"
                + " each range.")
        @Size(max = 8)
        @EmptyIfAbsent
        List<String> dnsServiceIPs,
    @JsonPropertyDescription("The load balancer implementation to use.")
        @Size(min = 1)
        @ValidationRule(value = "self == oldSelf", message = "loadBalancerClass cannot be changed")
        @Nullable String loadBalancerClass,
    @JsonPropertyDescription("Client ranges that the load balancer admits.")
        @Size(max = 16)
        @ValidationRule(
            value = "self.all(r, isCIDR(r))",
            message = "each entry of loadBalancerSourceRanges must be a CIDR")
        @EmptyIfAbsent
        List<String> loadBalancerSourceRanges) {}
