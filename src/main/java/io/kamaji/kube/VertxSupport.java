package io.kamaji.kube;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.value.HostPort;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import java.util.concurrent.CompletionException;

/** Vert.x where Quarkus does not manage it. */
public final class VertxSupport {
  private VertxSupport() {}

  /** For a command that does not start Quarkus: one event loop, and no cache folder on disk. */
  public static Vertx standalone() {
    return Vertx.vertx(
        new VertxOptions()
            .setEventLoopPoolSize(1)
            .setUseDaemonThread(true)
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setClassPathResolvingEnabled(false)
                    .setFileCachingEnabled(false)));
  }

  /** Returns once the port is open, or throws an exception that names the address. */
  public static void listen(HttpServer server, HostPort address) {
    try {
      server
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
