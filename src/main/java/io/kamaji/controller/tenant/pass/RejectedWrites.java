package io.kamaji.controller.tenant.pass;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.model.condition.Verdict;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What it means for a tenant when the management cluster does not take one of its objects. */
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
    if (error instanceof KubernetesClientException refusal) {
      return Optional.of(
          Verdict.no(
              REQUEST_FAILED,
              "A request to the management cluster failed, and will be tried again: "
                  + ApiErrors.describe(refusal)
                  + (concernsNodePort(refusal) ? NODE_PORTS : "")));
    }
    return error instanceof NameTakenException
        ? Optional.of(Verdict.no(NAME_TAKEN, String.valueOf(error.getMessage())))
        : Optional.empty();
  }

  /** No event tells when a refusal ends, so the pass must come back by itself. */
  public static boolean includes(Verdict verdict) {
    return Set.of(NAME_TAKEN, REQUEST_FAILED).contains(verdict.reason());
  }

  // Only the API server knows the range, and it names the Service's field, which no user wrote.
  private static boolean concernsNodePort(KubernetesClientException refusal) {
    return Optional.ofNullable(refusal.getStatus()).map(Status::getDetails).stream()
        .flatMap(details -> details.getCauses().stream())
        .anyMatch(cause -> String.valueOf(cause.getField()).endsWith(".nodePort"));
  }
}
