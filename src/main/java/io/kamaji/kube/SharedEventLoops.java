package io.kamaji.kube;

import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.vertx.core.Vertx;

/**
 * Builds HTTP clients on an existing Vert.x. Quarkus removes fabric8's own factory from the native
 * executable.
 */
public record SharedEventLoops(Vertx vertx) implements HttpClient.Factory {
  @Override
  public HttpClient.Builder newBuilder() {
    return new VertxHttpClientBuilder<>(this, vertx);
  }
}
