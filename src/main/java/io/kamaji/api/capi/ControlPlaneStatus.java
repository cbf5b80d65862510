package io.kamaji.api.capi;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status for both of Cluster API's contracts. Each reads other fields, so all are optional. */
public record ControlPlaneStatus(
    @JsonPropertyDescription("Generation of the spec that was last looked at.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription(
            "What is done, and what the control plane is waiting for. Available sums up the"
                + " others.")
        @EmptyIfAbsent
        List<Condition> conditions,
    @JsonPropertyDescription("Whether the API has ever served with both Secrets in place.")
        @Nullable Boolean initialized,
    @JsonPropertyDescription("The same, for Cluster API 1.11 and later.")
        @Nullable Initialization initialization,
    @JsonPropertyDescription("Whether the API serves now.") @Nullable Boolean ready,
    @JsonPropertyDescription("The version whose rollout last finished.") @Nullable String version,
    @JsonPropertyDescription("The versions that run, oldest first.") @EmptyIfAbsent
        List<Running> versions,
    @JsonPropertyDescription(
            "The highest version whose API server has ever started; version changes are judged"
                + " against it.")
        @Nullable String highestStartedVersion,
    @JsonPropertyDescription(
            "The generation that Kamaji's provider last applied, until its tenant is taken over.")
        @Nullable Long takeoverGeneration,
    @JsonPropertyDescription("Pods that exist.") @StatusReplicas @Nullable Integer replicas,
    @JsonPropertyDescription("Pods that are ready.") @Nullable Integer readyReplicas,
    @JsonPropertyDescription("Pods that are available.") @Nullable Integer availableReplicas,
    @JsonPropertyDescription("Pods that are wanted but not available.")
        @Nullable Integer unavailableReplicas,
    @JsonPropertyDescription("Pods of the present template.") @Nullable Integer updatedReplicas,
    @JsonPropertyDescription("The same, for Cluster API 1.11 and later.")
        @Nullable Integer upToDateReplicas,
    @JsonPropertyDescription("Label selector of the pods.") @LabelSelector
        @Nullable String selector,
    @JsonPropertyDescription("Always true: the control plane has no Machines.") @Default("true")
        @Nullable Boolean externalManagedControlPlane,
    @JsonPropertyDescription("Never written.") @Nullable String failureReason,
    @JsonPropertyDescription("Never written.") @Nullable String failureMessage) {

  public static final ControlPlaneStatus EMPTY =
      new ControlPlaneStatus(
          null, List.of(), null, null, null, null, List.of(), null, null, null, null, null, null,
          null, null, null, null, null, null);

  public record Initialization(
      @JsonPropertyDescription("Whether the API has ever served with both Secrets in place.")
          @Nullable Boolean controlPlaneInitialized) {}

  public record Running(
      @JsonPropertyDescription("The version.") @Required String version,
      @JsonPropertyDescription("Its pods, if it has any.") @Nullable Integer replicas) {}

  /** Reads both contracts' fields, because each release of Kamaji's provider writes only one. */
  public boolean wasInitialized() {
    return Boolean.TRUE.equals(initialized)
        || (initialization != null
            && Boolean.TRUE.equals(initialization.controlPlaneInitialized()));
  }
}
