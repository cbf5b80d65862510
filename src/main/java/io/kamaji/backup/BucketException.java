package io.kamaji.backup;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jboss.logging.Logger;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;

/** The storage did not answer, or refused. The message is fit for status. */
public final class BucketException extends RuntimeException {
  private static final Logger LOG = Logger.getLogger(BucketException.class);

  private final int status;

  BucketException(String message) {
    this(message, 0);
  }

  private BucketException(String message, int status) {
    super(message, null, false, false);
    this.status = status;
  }

  boolean isNotFound() {
    return status == 404;
  }

  /** Runs a request. A failure shows only its code, since the message may hold credentials. */
  static <T> T translating(String endpoint, String action, Supplier<T> request) {
    try {
      return request.get();
    } catch (RuntimeException error) {
      throw of(endpoint, action, Throwables.getCausalChain(error));
    }
  }

  private static BucketException of(String endpoint, String action, List<Throwable> causes) {
    for (Throwable cause : causes) {
      if (cause instanceof BucketException known) {
        return known;
      }
      if (cause instanceof AwsServiceException refusal) {
        String code =
            Optional.ofNullable(refusal.awsErrorDetails())
                .map(AwsErrorDetails::errorCode)
                .filter(text -> text.matches("[A-Za-z.]{1,64}"))
                .orElse("status " + refusal.statusCode());
        return new BucketException(
            "%s refuses to %s: %s".formatted(endpoint, action, code), refusal.statusCode());
      }
      if (cause instanceof SSLHandshakeException) {
        return new BucketException(
            endpoint + " fails the TLS handshake; check s3.certificateAuthority");
      }
    }
    if (causes.stream().anyMatch(BucketException::isSilence)) {
      return new BucketException(endpoint + " does not answer");
    }
    LOG.debugf("%s, asked to %s: %s", endpoint, action, causes.get(causes.size() - 1).getClass());
    return new BucketException(endpoint + " does not answer as S3 does when asked to " + action);
  }

  private static boolean isSilence(Throwable cause) {
    return cause instanceof IOException
        || cause instanceof ApiCallTimeoutException
        || cause instanceof ApiCallAttemptTimeoutException;
  }
}
