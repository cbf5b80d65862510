package io.kamaji.api.capi;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What we read of Cluster API's Cluster, in either of its versions. */
public record Cluster(ObjectMeta metadata, @Nullable Spec spec) {
  public record Spec(
      boolean paused,
      @Nullable Network clusterNetwork,
      @Nullable ApiEndpoint controlPlaneEndpoint,
      @Nullable Reference infrastructureRef) {}

  public record Network(
      @Nullable Integer apiServerPort,
      @Nullable Ranges services,
      @Nullable Ranges pods,
      @Nullable String serviceDomain) {}

  public record Ranges(@EmptyIfAbsent List<String> cidrBlocks) {}

  /** A reference, which has {@code apiGroup} in v1beta2 and {@code apiVersion} in v1beta1. */
  public record Reference(
      @Nullable String apiGroup, @Nullable String apiVersion, String kind, String name) {
    public String group() {
      return requireNonNullElse(apiGroup, requireNonNullElse(apiVersion, ""))
          .replaceFirst("/.*", "");
    }
  }

  public String name() {
    return metadata.getName();
  }

  public boolean isPaused() {
    return spec != null && spec.paused();
  }

  public boolean isBeingDeleted() {
    return metadata.getDeletionTimestamp() != null;
  }

  public Optional<Network> network() {
    return Optional.ofNullable(spec).map(Spec::clusterNetwork);
  }

  public Optional<ApiEndpoint> endpoint() {
    return Optional.ofNullable(spec).map(Spec::controlPlaneEndpoint);
  }

  public Optional<Reference> infrastructure() {
    return Optional.ofNullable(spec)
        .map(Spec::infrastructureRef)
        .filter(reference -> reference.kind() != null);
  }
}
