package io.kamaji.webhook;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.value.HostPort;
import io.vertx.core.http.HttpServer;
import java.util.concurrent.CompletionException;

/** Opens the process's ports. */
public final class Listeners {
  private Listeners() {}

  public static HttpServer open(HttpServer server, HostPort address) {
    try {
      return server
          .listen(address.port(), address.host())
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      throw new IllegalStateException(
          "cannot listen on " + address + ": " + requireNonNullElse(e.getCause(), e).getMessage(),
          e);
    }
  }
}
