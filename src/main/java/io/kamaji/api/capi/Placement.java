package io.kamaji.api.capi;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.Probes;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shape of a KamajiControlPlane's pods, and the cluster in which they run. */
public record Placement(
    @JsonPropertyDescription("Labels that a node must have to run the pods.") @EmptyIfAbsent
        Map<String, String> nodeSelector,
    @JsonPropertyDescription("The RuntimeClass of the pods.") @Nullable String runtimeClassName,
    @JsonPropertyDescription("The PriorityClass of the pods.") @Nullable String priorityClassName,
    @JsonPropertyDescription("Secrets in the pods' namespace with which their images are pulled.")
        @EmptyIfAbsent
        List<LocalObjectReference> imagePullSecrets,
    @JsonPropertyDescription("The ServiceAccount of the pods.") @Nullable String serviceAccountName,
    @JsonPropertyDescription("Metadata to add to the Deployment.")
        @Nullable AdditionalMetadata additionalMetadata,
    @JsonPropertyDescription("Metadata to add to the pods.")
        @Nullable AdditionalMetadata podAdditionalMetadata,
    @JsonPropertyDescription(
            "How pods are replaced. By default all new pods start before an old one stops.")
        @Nullable DeploymentStrategy strategy,
    @JsonPropertyDescription("Scheduling affinity of the pods.") @Nullable Affinity affinity,
    @JsonPropertyDescription("Taints that the pods tolerate.") @EmptyIfAbsent
        List<Toleration> tolerations,
    @JsonPropertyDescription(
            "How the pods are spread. A constraint without a selector counts this control plane's"
                + " pods.")
        @EmptyIfAbsent
        List<TopologySpreadConstraint> topologySpreadConstraints,
    @JsonPropertyDescription("Init containers to add to the pods.") @EmptyIfAbsent
        List<Container> extraInitContainers,
    @JsonPropertyDescription("Containers to add to the pods.") @EmptyIfAbsent
        List<Container> extraContainers,
    @JsonPropertyDescription("Volumes to add to the pods.") @EmptyIfAbsent
        List<Volume> extraVolumes,
    @JsonPropertyDescription("Timings of every component's probes.")
        Probes.@Nullable ProbeSet probes,
    @JsonPropertyDescription(
            "Another cluster, with an operator of its own, in which to run the pods. Needs the"
                + " feature gate ExternalClusterReference.")
        @Nullable Remote externalClusterReference) {

  public record Remote(
      @JsonPropertyDescription("Name of the Secret with that cluster's kubeconfig.")
          @Required
          @Size(min = 1)
          String kubeconfigSecretName,
      @JsonPropertyDescription("Its key. The kubeconfig must hold its credentials inline.")
          @Required
          @Size(min = 1)
          String kubeconfigSecretKey,
      @JsonPropertyDescription(
              "Its namespace, if not this one. Needs the feature gate"
                  + " ExternalClusterReferenceCrossNamespace.")
          @Nullable String kubeconfigSecretNamespace,
      @JsonPropertyDescription("The namespace in that cluster.")
          @Required
          @ValidationRule(
              value = "self == oldSelf",
              message = "deploymentNamespace cannot be changed")
          String deploymentNamespace) {}
}
