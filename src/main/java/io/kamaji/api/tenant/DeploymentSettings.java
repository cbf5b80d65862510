package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shape of the control plane's pods. */
public record DeploymentSettings(
    @JsonPropertyDescription(
            "Where the images come from: REGISTRY/IMAGE:VERSION followed by the tag suffix.")
        @Default(
            "{\"apiServerImage\":\"kube-apiserver\",\"controllerManagerImage\":\"kube-controller-manager\",\"registry\":\"registry.k8s.io\",\"schedulerImage\":\"kube-scheduler\"}")
        RegistrySettings registrySettings,
    @JsonPropertyDescription("Number of pods. Zero puts the tenant to sleep and keeps its data.")
        @Default("2")
        @SpecReplicas
        int replicas,
    @JsonPropertyDescription("Labels that a node must have to run the pods.") @EmptyIfAbsent
        Map<String, String> nodeSelector,
    @JsonPropertyDescription("The RuntimeClass of the pods.") @Nullable String runtimeClassName,
    @JsonPropertyDescription("The PriorityClass of the pods.") @Nullable String priorityClassName,
    @JsonPropertyDescription("Secrets in the pods' namespace with which their images are pulled.")
        @EmptyIfAbsent
        List<LocalObjectReference> imagePullSecrets,
    @JsonPropertyDescription(
            "How pods are replaced. By default all new pods start before an old one stops.")
        @Default(
            "{\"rollingUpdate\":{\"maxSurge\":\"100%\",\"maxUnavailable\":0},\"type\":\"RollingUpdate\"}")
        DeploymentStrategy strategy,
    @JsonPropertyDescription("Taints that the pods tolerate.") @EmptyIfAbsent
        List<Toleration> tolerations,
    @JsonPropertyDescription("Scheduling affinity of the pods.") @Nullable Affinity affinity,
    @JsonPropertyDescription(
            "How the pods are spread. A constraint without a selector counts this tenant's pods.")
        @EmptyIfAbsent
        List<TopologySpreadConstraint> topologySpreadConstraints,
    @JsonPropertyDescription("Requests and limits of each container.")
        @Nullable Resources resources,
    @JsonPropertyDescription("More flags for each container, as --name=value.")
        @Nullable ExtraArgs extraArgs,
    @JsonPropertyDescription("Metadata to add to the Deployment.") @Default("{}")
        AdditionalMetadata additionalMetadata,
    @JsonPropertyDescription("Metadata to add to the pods.") @Default("{}")
        AdditionalMetadata podAdditionalMetadata,
    @JsonPropertyDescription("Init containers to add to the pods.") @EmptyIfAbsent
        List<Container> additionalInitContainers,
    @JsonPropertyDescription("Containers to add to the pods.") @EmptyIfAbsent
        List<Container> additionalContainers,
    @JsonPropertyDescription("Volumes to add to the pods.") @EmptyIfAbsent
        List<Volume> additionalVolumes,
    @JsonPropertyDescription("Where each container mounts the additional volumes.")
        @Nullable VolumeMounts additionalVolumeMounts,
    @JsonPropertyDescription(
            "Timings of the probes. A component's own entry wins over the common one, field by"
                + " field.")
        @Nullable Probes probes,
    @JsonPropertyDescription("The ServiceAccount of the pods.") @Default("default")
        String serviceAccountName,
    @JsonPropertyDescription(
            "Whether the pods get a token for the management cluster. Left out, they get none,"
                + " unless serviceAccountName names an account other than default, or the spec"
                + " names the token's folder.")
        @Nullable Boolean automountServiceAccountToken,
    @JsonPropertyDescription(
            "Security context of the pods. Its user, group and seccomp profile replace the"
                + " containers' defaults.")
        @Nullable PodSecurityContext podSecurityContext,
    @JsonPropertyDescription(
            "Security context of each container, in place of the default, which passes the"
                + " restricted Pod Security level.")
        @Nullable SecurityContexts containerSecurityContexts) {

  public record RegistrySettings(
      @JsonPropertyDescription("Registry host and path.") @Default("registry.k8s.io")
          String registry,
      @JsonPropertyDescription("Text to append to each tag.") @Nullable String tagSuffix,
      @JsonPropertyDescription("Image name of the API server.") @Default("kube-apiserver")
          String apiServerImage,
      @JsonPropertyDescription("Image name of the controller manager.")
          @Default("kube-controller-manager")
          String controllerManagerImage,
      @JsonPropertyDescription("Image name of the scheduler.") @Default("kube-scheduler")
          String schedulerImage) {}

  /** A setting that each of the three components has. */
  public interface PerComponent<T> {
    @Nullable T apiServer();

    @Nullable T controllerManager();

    @Nullable T scheduler();
  }

  public record Resources(
      @JsonPropertyDescription("For the API server.") @Nullable ResourceRequirements apiServer,
      @JsonPropertyDescription("For the controller manager.")
          @Nullable ResourceRequirements controllerManager,
      @JsonPropertyDescription("For the scheduler.") @Nullable ResourceRequirements scheduler,
      @JsonPropertyDescription("For kine, which a tenant on etcd does not run.")
          @Nullable ResourceRequirements kine)
      implements PerComponent<ResourceRequirements> {}

  public record ExtraArgs(
      @JsonPropertyDescription(
              "For the API server. Flags that wire it to its keys, addresses and datastore cannot"
                  + " be replaced.")
          @EmptyIfAbsent
          List<String> apiServer,
      @JsonPropertyDescription(
              "For the controller manager. These replace the operator's flags of the same name.")
          @EmptyIfAbsent
          List<String> controllerManager,
      @JsonPropertyDescription("For the scheduler. The operator's flags cannot be replaced.")
          @EmptyIfAbsent
          List<String> scheduler,
      @JsonPropertyDescription("For kine, which a tenant on etcd does not run.") @EmptyIfAbsent
          List<String> kine)
      implements PerComponent<List<String>> {}

  public record VolumeMounts(
      @JsonPropertyDescription("For the API server.") @EmptyIfAbsent List<VolumeMount> apiServer,
      @JsonPropertyDescription("For the controller manager.") @EmptyIfAbsent
          List<VolumeMount> controllerManager,
      @JsonPropertyDescription("For the scheduler.") @EmptyIfAbsent List<VolumeMount> scheduler)
      implements PerComponent<List<VolumeMount>> {}

  public record SecurityContexts(
      @JsonPropertyDescription("For the API server.") @Nullable SecurityContext apiServer,
      @JsonPropertyDescription("For the controller manager.")
          @Nullable SecurityContext controllerManager,
      @JsonPropertyDescription("For the scheduler.") @Nullable SecurityContext scheduler)
      implements PerComponent<SecurityContext> {}
}
