package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.davidmoten.aws.lw.client.Client;
import com.github.davidmoten.aws.lw.client.HttpMethod;
import com.github.davidmoten.aws.lw.client.MaxAttemptsExceededException;
import com.github.davidmoten.aws.lw.client.Request;
import com.github.davidmoten.aws.lw.client.ResponseInputStream;
import com.github.davidmoten.aws.lw.client.internal.util.Util;
import io.kamaji.api.Login;
import io.kamaji.api.backup.LocationSpec;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreTls;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One namespace's folder in an S3 bucket. Each method throws {@link BucketException}. */
public final class Bucket {
  private static final Pattern ERROR_CODE =
      Pattern.compile("<Error>.*?<Code>([A-Za-z.]{1,64})</Code>", Pattern.DOTALL);
  private static final int LARGEST_ANSWER = 64 << 10;

  /** An answer with a success in both its status and its text. */
  record Answer(String text, Optional<String> tag) {}

  private final Client s3;
  private final String endpoint;
  private final List<String> folder;

  public Bucket(LocationSpec.S3 spec, Login login, String namespace) {
    Optional<SSLSocketFactory> tls =
        Optional.ofNullable(spec.certificateAuthority())
            .filter(text -> !text.isBlank())
            .map(
                text ->
                    StoreTls.context(new StoreAccess.Tls(text, Optional.empty(), Optional.empty()))
                        .getSocketFactory());
    endpoint = spec.endpoint();
    folder =
        Stream.of(spec.bucket(), requireNonNullElse(spec.prefix(), ""), namespace)
            .flatMap(part -> Stream.of(part.split("/", -1)))
            .filter(part -> !part.isEmpty())
            .toList();
    s3 =
        Client.s3()
            .region(spec.region())
            .accessKey(login.user())
            .secretKey(login.password())
            .baseUrlFactory((service, region) -> spec.endpoint())
            .httpClient(
                (url, method, headers, body, connect, read) ->
                    send(tls, url, method, headers, body, connect, read))
            .connectTimeout(10, TimeUnit.SECONDS)
            .readTimeout(60, TimeUnit.SECONDS)
            .retryMaxAttempts(3)
            .build();
  }

  public Upload upload(String archive) {
    return new Upload(this, archive);
  }

  public InputStream download(String archive) {
    ResponseInputStream answer = open(request(archive, HttpMethod.GET));
    if (answer.statusCode() == HttpURLConnection.HTTP_NOT_FOUND) {
      throw new ArchiveException(
          String.valueOf(
              refusal("read " + archive, answer.statusCode(), textOf(answer)).getMessage()));
    }
    if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
      throw refusal("read " + archive, answer.statusCode(), textOf(answer));
    }
    return answer;
  }

  public void delete(String archive) {
    call(request(archive, HttpMethod.DELETE), "delete " + archive);
  }

  Request request(String archive, HttpMethod method) {
    return s3.path(
            Stream.concat(folder.stream(), Stream.of(archive.split("/", -1)))
                .toArray(String[]::new))
        .method(method);
  }

  // S3 can report the failure of a long request in the text of a 200.
  Answer call(Request request, String action) {
    ResponseInputStream answer = open(request);
    String text = textOf(answer);
    if (answer.statusCode() / 100 != 2 || ERROR_CODE.matcher(text).find()) {
      throw refusal(action, answer.statusCode(), text);
    }
    return new Answer(
        text,
        answer.headers().entrySet().stream()
            .filter(header -> "etag".equalsIgnoreCase(header.getKey()))
            .map(header -> header.getValue().get(0))
            .findFirst());
  }

  private ResponseInputStream open(Request request) {
    try {
      return request.responseInputStream();
    } catch (MaxAttemptsExceededException | UncheckedIOException e) {
      throw unreachable(e);
    }
  }

  private String textOf(ResponseInputStream answer) {
    try (answer) {
      return new String(answer.readNBytes(LARGEST_ANSWER), UTF_8);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private BucketException unreachable(Throwable error) {
    boolean handshake =
        Stream.iterate(error, Objects::nonNull, Throwable::getCause)
            .anyMatch(SSLException.class::isInstance);
    return new BucketException(
        endpoint
            + (handshake
                ? " fails the TLS handshake; check s3.certificateAuthority"
                : " does not answer"));
  }

  /** Only the code is quoted, since the rest names the access key. */
  private BucketException refusal(String action, int status, String text) {
    Matcher code = ERROR_CODE.matcher(text);
    return new BucketException(
        "%s refuses to %s: %s"
            .formatted(endpoint, action, code.find() ? code.group(1) : "status " + status));
  }

  // The library's own transport cannot be given a CA.
  private static ResponseInputStream send(
      Optional<SSLSocketFactory> tls,
      URL url,
      String method,
      Map<String, String> headers,
      byte @Nullable [] body,
      int connectMillis,
      int readMillis)
      throws IOException {
    HttpURLConnection connection =
        Util.createHttpConnection(url, method, headers, connectMillis, readMillis);
    connection.setInstanceFollowRedirects(false);
    if (connection instanceof HttpsURLConnection secure) {
      tls.ifPresent(secure::setSSLSocketFactory);
    }
    if (body != null) {
      connection.setRequestProperty("Content-Type", "application/octet-stream");
      connection.setFixedLengthStreamingMode(body.length);
      connection.getOutputStream().write(body);
    }
    int status = connection.getResponseCode();
    InputStream answer =
        status < HttpURLConnection.HTTP_BAD_REQUEST
            ? connection.getInputStream()
            : connection.getErrorStream();
    return new ResponseInputStream(
        connection,
        status,
        connection.getHeaderFields(),
        requireNonNullElse(answer, InputStream.nullInputStream()));
  }
}
