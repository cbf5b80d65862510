package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Toleration;
import io.kamaji.api.PatchOperation;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Components that run inside the tenant. */
public record Addons(
    @JsonPropertyDescription("Cluster DNS.") @Nullable CoreDns coreDNS,
    @JsonPropertyDescription("The Service proxy on each worker.") @Nullable KubeProxy kubeProxy,
    @JsonPropertyDescription(
            "A tunnel through which the API server reaches workers that it cannot dial.")
        @Nullable Konnectivity konnectivity,
    @JsonPropertyDescription(MANIFESTS) @Size(max = MOST_MANIFESTS) @EmptyIfAbsent
        List<Manifest> manifests) {
  /** Admission asks the authorizer about each one, and a policy can afford only so many calls. */
  public static final int MOST_MANIFESTS = 12;

  public static final String MANIFESTS =
      "ConfigMaps and Secrets whose entries are manifests to apply inside the cluster. You need the"
          + " right to get each.";

  @ValidationRule(
      value = "has(self.configMap) != has(self.secret)",
      message = "give either configMap or secret")
  public record Manifest(
      @JsonPropertyDescription("The add-on's name, unique in this list.")
          @Required
          @Size(max = 63)
          @Pattern(LABEL)
          String name,
      @JsonPropertyDescription("Name of the ConfigMap.") @Size(max = 253) @Pattern(NAME)
          @Nullable String configMap,
      @JsonPropertyDescription("Name of the Secret.") @Size(max = 253) @Pattern(NAME)
          @Nullable String secret,
      @JsonPropertyDescription(
              "Namespace of the ConfigMap or Secret. Only a class may name one; it defaults to each"
                  + " tenant's own.")
          @Size(max = 63)
          @Pattern(LABEL)
          @Nullable String namespace,
      @JsonPropertyDescription(
              "KeepInStep repairs the objects, and deletes those that leave the manifests. Once"
                  + " creates each object once, and then leaves it to the cluster's users.")
          @Default("KeepInStep")
          Policy policy) {
    private static final String LABEL = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";
    private static final String NAME = "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$";
  }

  public enum Policy {
    KeepInStep,
    Once
  }

  public record CoreDns(
      @JsonPropertyDescription("Registry and path that hold the image named coredns.")
          @Nullable String imageRepository,
      @JsonPropertyDescription(
              "Image tag. Defaults to the one that kubeadm pairs with the tenant's version.")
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

  public record KubeProxy(
      @JsonPropertyDescription("Registry and path that hold the image named kube-proxy.")
          @Nullable String imageRepository,
      @JsonPropertyDescription("Image tag. Defaults to the tenant's version.")
          @Nullable String imageTag,
      @JsonPropertyDescription("RFC 6902 patches for the KubeProxyConfiguration.") @EmptyIfAbsent
          List<PatchOperation> configurationJSONPatches) {}

  public record Konnectivity(
      @JsonPropertyDescription("The server, in the control plane's pods.")
          @Default("{\"image\":\"registry.k8s.io/kas-network-proxy/proxy-server\",\"port\":8132}")
          Server server,
      @JsonPropertyDescription("The agent, on the workers.")
          @Default(
              "{\"image\":\"registry.k8s.io/kas-network-proxy/proxy-agent\",\"mode\":\"DaemonSet\"}")
          Agent agent) {}

  public record Server(
      @JsonPropertyDescription("The port that agents dial.") @Required int port,
      @JsonPropertyDescription("Image name.")
          @Default("registry.k8s.io/kas-network-proxy/proxy-server")
          String image,
      @JsonPropertyDescription(
              "Image tag. Defaults to a published one that suits the tenant's version.")
          @Nullable String version,
      @JsonPropertyDescription("Requests and limits of the container.")
          @Nullable ResourceRequirements resources,
      @JsonPropertyDescription("Security context of the container.")
          @Nullable SecurityContext securityContext,
      @JsonPropertyDescription("More flags, as --name=value.") @EmptyIfAbsent
          List<String> extraArgs) {}

  @ValidationRule(
      value =
          "!(self.mode == 'DaemonSet' && has(self.replicas) && self.replicas != 0) && !(self.mode"
              + " == 'Deployment' && has(self.replicas) && self.replicas == 0)",
      message = "a DaemonSet takes no replicas, and a Deployment at least one")
  public record Agent(
      @JsonPropertyDescription("Image name.")
          @Default("registry.k8s.io/kas-network-proxy/proxy-agent")
          String image,
      @JsonPropertyDescription(
              "Image tag. Defaults to a published one that suits the tenant's version.")
          @Nullable String version,
      @JsonPropertyDescription("Taints that the agents tolerate.")
          @Default("[{\"key\":\"CriticalAddonsOnly\",\"operator\":\"Exists\"}]")
          @EmptyIfAbsent
          List<Toleration> tolerations,
      @JsonPropertyDescription("More flags, as --name=value.") @EmptyIfAbsent
          List<String> extraArgs,
      @JsonPropertyDescription("Run the agents in the workers' network namespace.")
          @Default("false")
          boolean hostNetwork,
      @JsonPropertyDescription("The kind of workload that runs the agents.") @Default("DaemonSet")
          AgentMode mode,
      @JsonPropertyDescription("Number of agents in Deployment mode.")
          @Nullable Integer replicas) {}

  public enum AgentMode {
    DaemonSet,
    Deployment
  }
}
