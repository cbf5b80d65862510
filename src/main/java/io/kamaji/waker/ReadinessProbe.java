package io.kamaji.waker;

import io.kamaji.value.HostPort;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.RequestOptions;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Asks API servers whether they are ready, which they are a second or two before their pods are.
 */
final class ReadinessProbe {
  private static final int TIMEOUT_MILLIS = 3000;

  /**
   * These two hooks wait for a second before they look for objects that an earlier start has made.
   * A tenant that has never run is held until the operator has configured it, which is after both.
   */
  private static final String READY =
      "/readyz?exclude=poststarthook/rbac/bootstrap-roles"
          + "&exclude=poststarthook/scheduling/bootstrap-system-priority-classes";

  private final HttpClient http;

  /** Like the kubelet's probe, this sends no secret and checks no certificate. Each client does. */
  ReadinessProbe(Vertx vertx) {
    http =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setSsl(true)
                .setTrustAll(true)
                .setVerifyHost(false)
                .setKeepAliveTimeout(2)
                .setConnectTimeout(TIMEOUT_MILLIS));
  }

  /** Fails if none is ready. */
  Future<HostPort> firstToAnswer(List<Fleet.ApiServer> servers) {
    Promise<HostPort> first = Promise.promise();
    Future.join(servers.stream().map(server -> ask(server).onSuccess(first::tryComplete)).toList())
        .onFailure(first::tryFail);
    return first.future();
  }

  private Future<HostPort> ask(Fleet.ApiServer server) {
    RequestOptions options =
        new RequestOptions()
            .setHost(server.address().host())
            .setPort(server.address().port())
            .setURI(READY)
            .setIdleTimeout(TIMEOUT_MILLIS);
    return http.request(options)
        .compose(HttpClientRequest::send)
        .timeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
        .compose(
            response -> {
              response.exceptionHandler(bodyIsIgnored -> {});
              // A server that refuses anonymous callers is taken at its pod's word.
              boolean ready =
                  response.statusCode() == 200 || (response.statusCode() < 500 && server.ready());
              return ready
                  ? Future.succeededFuture(server.address())
                  : Future.failedFuture("not ready");
            });
  }
}
