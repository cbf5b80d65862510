package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** Probe timings, for all components and for each. */
public record Probes(
    @JsonPropertyDescription("Liveness probe of every component.") @Nullable Timing liveness,
    @JsonPropertyDescription("Readiness probe of every component.") @Nullable Timing readiness,
    @JsonPropertyDescription("Startup probe of every component.") @Nullable Timing startup,
    @JsonPropertyDescription("For the API server.") @Nullable ProbeSet apiServer,
    @JsonPropertyDescription("For the controller manager.") @Nullable ProbeSet controllerManager,
    @JsonPropertyDescription("For the scheduler.") @Nullable ProbeSet scheduler)
    implements DeploymentSettings.PerComponent<Probes.ProbeSet> {

  public record ProbeSet(
      @JsonPropertyDescription("The probe whose failure restarts the container.")
          @Nullable Timing liveness,
      @JsonPropertyDescription("The probe whose failure takes the pod out of the Service.")
          @Nullable Timing readiness,
      @JsonPropertyDescription("The probe that holds the other two back until it passes.")
          @Nullable Timing startup) {}

  public record Timing(
      @JsonPropertyDescription("Seconds before the first attempt.") @Min(0)
          @Nullable Integer initialDelaySeconds,
      @JsonPropertyDescription("Seconds after which an attempt fails.") @Min(1)
          @Nullable Integer timeoutSeconds,
      @JsonPropertyDescription("Seconds between attempts.") @Min(1) @Nullable Integer periodSeconds,
      @JsonPropertyDescription("Passes in a row that count as healthy.") @Min(1)
          @Nullable Integer successThreshold,
      @JsonPropertyDescription("Failures in a row that count as unhealthy.") @Min(1)
          @Nullable Integer failureThreshold) {}
}
