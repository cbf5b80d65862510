package io.kamaji.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.kube.write.Desired;
import io.kamaji.limit.JsonWeight;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import io.kamaji.value.MetricSeries;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.parsetools.RecordParser;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLException;

/** One HTTP/2 connection to a tenant on the shared event loops: no threads or mapper of its own. */
final class GuestClient implements AutoCloseable {
  private static final int CONNECT_MILLIS = 2000;
  private static final int ANSWER_SECONDS = 10;

  /** Watches get a bookmark every minute, so a connection that is silent for longer is dead. */
  private static final int SILENCE_SECONDS = 150;

  /** Used only by a server that has HTTP/2 turned off, where each watch takes a connection. */
  private static final int MOST_CONNECTIONS = 16;

  /** More than any one object that an API server stores. */
  private static final int LARGEST_ANSWER = 4 << 20;

  /** The limit on an answer's size in memory, as {@link JsonWeight} estimates it. */
  private static final int LARGEST_PARSED_ANSWER = 2 * LARGEST_ANSWER;

  private static final String TOO_LARGE =
      "the answer is larger than the limit of 4 MiB, or of 8 MiB once parsed";

  private static final int WATCH_BYTES_PER_SECOND = 512 << 10;
  private static final String JSON = "application/json";
  private static final String METADATA = JSON + ";as=PartialObjectMetadata%s;g=meta.k8s.io;v=v1";

  private final Vertx vertx;
  private final HttpClient http;
  private final OwnRequests counts;
  private final HostPort serverName;
  private final HostPort address;
  private long watchBudgetSpentUntil = System.nanoTime();

  GuestClient(Vertx vertx, OwnRequests counts, GuestAccess access, HostPort address) {
    this.counts = counts;
    this.serverName = access.serverName();
    this.address = address;
    this.vertx = vertx;
    PemTrustOptions trust = new PemTrustOptions();
    Pem.certificates(access.authority())
        .forEach(certificate -> trust.addCertValue(Buffer.buffer(Pem.of(certificate))));
    HttpClientOptions options =
        new HttpClientOptions()
            .setSsl(true)
            .setUseAlpn(true)
            .setProtocolVersion(HttpVersion.HTTP_2)
            .setTrustOptions(trust)
            .setKeyCertOptions(KeyCertOptions.wrap(new ClientKeyManager(access.client())))
            .setConnectTimeout(CONNECT_MILLIS)
            .setReadIdleTimeout(SILENCE_SECONDS);
    http =
        vertx
            .httpClientBuilder()
            .with(options)
            .with(
                new PoolOptions()
                    .setHttp1MaxSize(MOST_CONNECTIONS)
                    .setHttp2MaxSize(MOST_CONNECTIONS)
                    // The pool's cleaner would wake every second for each tenant.
                    .setCleanerPeriod(0))
            .withConnectHandler(GuestClient::closeOnGoAway)
            .build();
  }

  Future<Optional<JsonNode>> get(GuestObject object) {
    return orIfGone(
        read(object.path(), action("read", object)).map(Optional::of), Optional.empty());
  }

  Future<JsonNode> apply(GuestObject object, JsonNode body) {
    return patch(
        object,
        "?force=true&fieldManager=" + Desired.FIELD_MANAGER,
        "application/apply-patch+yaml",
        body);
  }

  Future<JsonNode> merge(GuestObject object, JsonNode patch) {
    return patch(
        object, "?fieldManager=" + Desired.FIELD_MANAGER, "application/merge-patch+json", patch);
  }

  Future<JsonNode> delete(GuestObject object) {
    return deleteIfPresent(object.path(), action("delete", object));
  }

  /** A page of nodes as kubectl prints them, which is a small part of their size. */
  Future<JsonNode> nodeTable(String uri) {
    return call(
        request(HttpMethod.GET, uri, JSON + ";as=Table;g=meta.k8s.io;v=v1"), "", "list nodes");
  }

  Future<JsonNode> read(String uri, String action) {
    return call(request(HttpMethod.GET, uri, JSON), "", action);
  }

  Future<JsonNode> listMetadata(String uri, String action) {
    return call(request(HttpMethod.GET, uri, METADATA.formatted("List")), "", action);
  }

  Future<JsonNode> create(String uri, String object, String action) {
    return call(
        request(HttpMethod.POST, uri, JSON).putHeader("Content-Type", JSON), object, action);
  }

  Future<JsonNode> deleteIfPresent(String uri, String action) {
    return orIfGone(call(request(HttpMethod.DELETE, uri, JSON), "", action), Json.object());
  }

  /** Deletes an object only if it still has this resource version. */
  Future<JsonNode> deleteAt(String uri, String resourceVersion, String action) {
    ObjectNode options = Json.object();
    options.putObject("preconditions").put("resourceVersion", resourceVersion);
    RequestOptions request = request(HttpMethod.DELETE, uri, JSON).putHeader("Content-Type", JSON);
    return orIfGone(call(request, options.toString(), action), Json.object());
  }

  /** Patches an object if it still exists. It asks for only metadata in the answer. */
  Future<Void> mergeIfPresent(String path, String patch, String action) {
    String uri = path + "?fieldManager=" + Desired.FIELD_MANAGER;
    RequestOptions options = request(HttpMethod.PATCH, uri, METADATA.formatted(""));
    return call(options.putHeader("Content-Type", "application/merge-patch+json"), patch, action)
        .<Void>mapEmpty()
        .recover(
            error -> isGone(error) ? confirmGone(path, action, error) : Future.failedFuture(error));
  }

  // A write is also answered with 404 when the object has outlived its namespace.
  private Future<Void> confirmGone(String path, String action, Throwable refusal) {
    return call(request(HttpMethod.GET, path, METADATA.formatted("")), "", action)
        .transform(
            read ->
                read.failed() && isGone(read.cause())
                    ? Future.succeededFuture()
                    : Future.failedFuture(refusal));
  }

  /** Watches the metadata of our objects of one kind. No change is missed once this succeeds. */
  Future<Void> watch(String kindPath, Consumer<JsonNode> onEvent, Runnable onEnd) {
    String uri =
        kindPath
            + "?watch=true&resourceVersion=0&allowWatchBookmarks=true&labelSelector="
            + URLEncoder.encode(Labels.PROJECT + "=" + Labels.PROJECT_VALUE, UTF_8);
    Function<HttpClientResponse, Future<Void>> onResponse =
        response -> {
          if (response.statusCode() != HttpURLConnection.HTTP_OK) {
            return read(response, "watch " + kindPath).mapEmpty();
          }
          follow(response, onEvent, onEnd);
          return Future.succeededFuture();
        };
    return send(request(HttpMethod.GET, uri, METADATA.formatted("")), "", onResponse);
  }

  /** The series of these names. The rest of the answer, several megabytes, is not kept. */
  Future<List<MetricSeries>> metrics(List<String> names) {
    return send(
        request(HttpMethod.GET, "/metrics", "text/plain"),
        "",
        response ->
            response.statusCode() == HttpURLConnection.HTTP_OK
                ? new MetricsAnswer(response, names).read()
                : read(response, "read /metrics").map(List.of()));
  }

  @Override
  public void close() {
    http.close();
  }

  // A stopping API server waits for open watches until it is killed, so close at its GOAWAY.
  private static void closeOnGoAway(HttpConnection connection) {
    connection.exceptionHandler(error -> connection.close());
    try {
      connection.goAwayHandler(unused -> connection.close());
    } catch (UnsupportedOperationException notHttp2) {
      // An HTTP/1 server gives no notice.
    }
  }

  private void follow(HttpClientResponse response, Consumer<JsonNode> onEvent, Runnable onEnd) {
    RecordParser lines =
        RecordParser.newDelimited(
                "\n",
                line -> {
                  if (JsonWeight.of(line.getBytes()) > LARGEST_PARSED_ANSWER) {
                    response.request().reset();
                    return;
                  }
                  // Bookmarks only keep the connection alive, and an idle fleet sends nothing else.
                  if (!line.toString(UTF_8).startsWith("{\"type\":\"BOOKMARK\"")) {
                    onEvent.accept(parse(line));
                  }
                })
            .maxRecordSize(LARGEST_ANSWER)
            .exceptionHandler(tooLong -> response.request().reset());
    response
        .handler(
            chunk -> {
              lines.handle(chunk);
              // Throttle: a tenant can put our label on objects that it churns, and event loops are
              // shared.
              long now = System.nanoTime();
              watchBudgetSpentUntil =
                  Math.max(watchBudgetSpentUntil, now)
                      + TimeUnit.SECONDS.toNanos(chunk.length()) / WATCH_BYTES_PER_SECOND;
              long ahead = TimeUnit.NANOSECONDS.toMillis(watchBudgetSpentUntil - now) - 1000;
              if (ahead > 0) {
                response.pause();
                vertx.setTimer(ahead, unused -> response.resume());
              }
            })
        .exceptionHandler(reportedByEnd -> {})
        .end()
        .onComplete(unused -> onEnd.run());
  }

  private Future<JsonNode> patch(GuestObject object, String query, String type, JsonNode body) {
    return call(
        request(HttpMethod.PATCH, object.path() + query, JSON).putHeader("Content-Type", type),
        body.toString(),
        action("write", object));
  }

  private Future<JsonNode> call(RequestOptions options, String body, String action) {
    return send(options, body, response -> read(response, action));
  }

  private <T> Future<T> send(
      RequestOptions options, String body, Function<HttpClientResponse, Future<T>> onResponse) {
    Function<HttpClientResponse, Future<T>> counted =
        response -> {
          counts.answered(serverName);
          return onResponse.apply(response);
        };
    return withDeadline(
        http.request(options).compose(request -> request.send(body).compose(counted)));
  }

  private RequestOptions request(HttpMethod method, String uri, String accept) {
    return new RequestOptions()
        .setMethod(method)
        .setServer(SocketAddress.inetSocketAddress(address.port(), address.host()))
        .setHost(serverName.host())
        .setPort(serverName.port())
        .setURI(uri)
        .putHeader("User-Agent", "kamaji")
        .putHeader("Accept", accept);
  }

  private <T> Future<T> withDeadline(Future<T> answer) {
    return answer
        .timeout(ANSWER_SECONDS, TimeUnit.SECONDS)
        .recover(error -> Future.failedFuture(explain(error)));
  }

  private GuestException explain(Throwable error) {
    if (error instanceof GuestException known) {
      return known;
    }
    String fault = error instanceof SSLException ? " fails the TLS handshake" : " does not answer";
    return new GuestException(address + fault, GuestException.NO_ANSWER);
  }

  private static Future<JsonNode> read(HttpClientResponse response, String action) {
    Buffer text = Buffer.buffer();
    JsonWeight weight = new JsonWeight();
    Promise<Void> ended = Promise.promise();
    response
        .exceptionHandler(reportedByEnd -> {})
        .handler(
            chunk -> {
              if (weight.add(chunk.getBytes()) <= LARGEST_PARSED_ANSWER
                  && text.length() + chunk.length() <= LARGEST_ANSWER) {
                text.appendBuffer(chunk);
              } else if (ended.tryFail(
                  new GuestException(
                      "cannot " + action + ": " + TOO_LARGE, GuestException.TOO_LARGE))) {
                response.request().reset();
              }
            })
        .end()
        .onSuccess(ended::tryComplete)
        .onFailure(ended::tryFail);
    return ended
        .future()
        .map(
            unused -> {
              JsonNode body = parse(text);
              int code = response.statusCode();
              if (code / 100 != 2) {
                throw new GuestException(
                    "cannot " + action + ": " + body.path("message").asText("status " + code),
                    code);
              }
              return body;
            });
  }

  private static JsonNode parse(Buffer text) {
    try {
      return Json.parse(text.toString(UTF_8));
    } catch (IllegalArgumentException notJson) {
      return Json.object();
    }
  }

  static <T> Future<T> orIfGone(Future<T> answer, T instead) {
    return answer.recover(
        error -> isGone(error) ? Future.succeededFuture(instead) : Future.failedFuture(error));
  }

  private static boolean isGone(Throwable error) {
    return GuestException.hasCode(error, HttpURLConnection.HTTP_NOT_FOUND);
  }

  private static String action(String verb, GuestObject object) {
    return verb + " " + object.kind() + " " + object.name();
  }
}
