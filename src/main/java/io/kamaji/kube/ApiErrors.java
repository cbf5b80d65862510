package io.kamaji.kube;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Optional;

/** What a failed request to the management cluster means. */
public final class ApiErrors {
  private ApiErrors() {}

  /** Whether someone else wrote first, so that the request can be repeated after a fresh read. */
  public static boolean isConflict(RuntimeException error) {
    return error instanceof KubernetesClientException e
        && e.getCode() == HttpURLConnection.HTTP_CONFLICT;
  }

  /** Whether the object failed validation. */
  public static boolean isInvalid(KubernetesClientException error) {
    return error.getCode() == 422;
  }

  public static boolean isGone(RuntimeException error) {
    return error instanceof KubernetesClientException e
        && e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
  }

  /**
   * The API server's message, without the client's dump of the request or a validation's regular
   * expression.
   */
  public static String describe(KubernetesClientException error) {
    return Optional.ofNullable(error.getStatus())
        .map(Status::getMessage)
        .map(message -> message.replaceAll(",? +regex used for validation is '[^']*'", ""))
        .orElse("the management cluster's API server did not answer");
  }

  /** The message for the status of a resource whose pass will repeat the request. */
  public static String describeRetried(KubernetesClientException error) {
    return "A request to the management cluster failed, and will be tried again: "
        + describe(error);
  }
}
