package io.kamaji.controller.tenant.pass;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.model.condition.Verdict;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Turns the management cluster's rejection of one of a tenant's objects into a verdict. */
public final class RejectedWrites {
  private static final String NAME_TAKEN = "NameTaken";
  private static final String REQUEST_FAILED = "RequestFailed";
  private static final String NODE_PORTS =
      ". The node ports are spec.networkProfile.port and spec.addons.konnectivity.server.port.";

  private RejectedWrites() {}

  /**
   * Runs a step that writes objects which the pods can do without. If a write is rejected, that
   * becomes the step's verdict and the pass goes on, so that it stops no renewal or repair.
   */
  public static Result<Optional<Verdict>> tolerate(
      CurrentTenant current, Function<CurrentTenant, Result<Optional<Verdict>>> step) {
    return Result.done(current)
        .then(step)
        .recover(
            RuntimeException.class,
            error -> {
              if (ApiErrors.isConflict(error) || Thread.currentThread().isInterrupted()) {
                throw error;
              }
              return Optional.of(explain(error).orElseThrow(() -> error));
            });
  }

  /** Empty for an error that is not a rejected write. */
  public static Optional<Verdict> explain(RuntimeException error) {
    if (error instanceof KubernetesClientException rejection) {
      String hint = concernsNodePort(rejection) ? NODE_PORTS : "";
      return Optional.of(Verdict.no(REQUEST_FAILED, ApiErrors.describeRetried(rejection) + hint));
    }
    return error instanceof NameTakenException
        ? Optional.of(Verdict.no(NAME_TAKEN, String.valueOf(error.getMessage())))
        : Optional.empty();
  }

  /** Whether the verdict is one of this class's. No event announces the end of a rejection. */
  public static boolean includes(Verdict verdict) {
    return Set.of(NAME_TAKEN, REQUEST_FAILED).contains(verdict.reason());
  }

  // Only the API server knows the range of node ports. Its message names a field of the Service, so
  // ours adds the fields of the spec that the user can change.
  private static boolean concernsNodePort(KubernetesClientException rejection) {
    return Optional.ofNullable(rejection.getStatus()).map(Status::getDetails).stream()
        .flatMap(details -> details.getCauses().stream())
        .anyMatch(cause -> String.valueOf(cause.getField()).endsWith(".nodePort"));
  }
}
