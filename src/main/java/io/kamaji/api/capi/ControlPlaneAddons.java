package io.kamaji.api.capi;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.kamaji.api.tenant.Addons;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tenant's {@link Addons}, with the DNS addresses beside CoreDNS. */
public record ControlPlaneAddons(
    @JsonPropertyDescription("Cluster DNS.") @Nullable CoreDns coreDNS,
    @JsonPropertyDescription("The Service proxy on each worker.")
        Addons.@Nullable KubeProxy kubeProxy,
    @JsonPropertyDescription(
            "A tunnel through which the API server reaches workers that it cannot dial.")
        Addons.@Nullable Konnectivity konnectivity,
    @JsonPropertyDescription(Addons.MANIFESTS) @Size(max = Addons.MOST_MANIFESTS) @EmptyIfAbsent
        List<Addons.Manifest> manifests) {

  public record CoreDns(
      @JsonPropertyDescription("Addresses of the DNS Service. They win over network.dnsServiceIPs.")
          @EmptyIfAbsent
          List<String> dnsServiceIPs,
      @JsonPropertyDescription("Registry and path that hold the image named coredns.")
          @Nullable String imageRepository,
      @JsonPropertyDescription(
              "Image tag. Defaults to the one that kubeadm pairs with the cluster's version.")
          @Nullable String imageTag,
      @JsonPropertyDescription(
              "Number of pods. If unset, it starts at 2 and is then yours to scale.")
          @Min(0)
          @Nullable Integer replicas,
      @JsonPropertyDescription(
              "Corefile directives to add to the main server block, such as hosts or rewrite.")
          @Size(max = 65536)
          @Nullable String additionalDirectives,
      @JsonPropertyDescription("Server blocks to add to the Corefile, such as a stub domain.")
          @Size(max = 65536)
          @Nullable String additionalServers) {}
}
