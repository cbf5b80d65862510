package io.kamaji.cli.manager;

import io.kamaji.kube.VertxSupport;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.workload.ExpiryDeployment;
import io.kamaji.value.HostPort;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** Runs in a pod beside a tenant; see {@link WatchExpiry}. It calls nothing and knows no data. */
@Command(
    name = ExpiryDeployment.COMMAND,
    hidden = true,
    description = "Stands in for a tenant's API server, and tells every watcher to list again.")
public final class ExpireWatchesCommand implements Callable<Integer> {

  /** An API server sends this as an event of the watch, and some clients accept no other form. */
  private static final String EXPIRED =
      """
      {"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure",\
      "message":"too old resource version: the cluster's data has moved","reason":"Expired","code":410}}
      """;

  /** A client whose list has failed keeps on listing, until the API servers are back. */
  private static final String UNAVAILABLE =
      """
      {"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure",\
      "message":"the cluster's data has moved, and its API returns in a moment",\
      "reason":"ServiceUnavailable","code":503}
      """;

  @Option(names = "--port", required = true, description = "The API server's port.")
  int port;

  @Option(
      names = "--certificate",
      required = true,
      showDefaultValue = Visibility.NEVER,
      description = "Its certificate's file.")
  String certificate = "";

  @Option(
      names = "--key",
      required = true,
      showDefaultValue = Visibility.NEVER,
      description = "Its key's file.")
  String key = "";

  @Override
  public Integer call() throws InterruptedException {
    HttpServerOptions options =
        new HttpServerOptions()
            .setSsl(true)
            .setUseAlpn(true)
            .setIdleTimeout(30)
            .setKeyCertOptions(new PemKeyCertOptions().setCertPath(certificate).setKeyPath(key));
    VertxSupport.listen(
        VertxSupport.standalone()
            .createHttpServer(options)
            .exceptionHandler(clientsFault -> {})
            .requestHandler(ExpireWatchesCommand::answer),
        new HostPort("0.0.0.0", port));
    new CountDownLatch(1).await();
    return ExitCode.OK;
  }

  private static void answer(HttpServerRequest request) {
    if (!resumesWatch(request)) {
      respond(request, 503, UNAVAILABLE);
    } else if ("websocket".equalsIgnoreCase(request.getHeader("Upgrade"))) {
      request
          .toWebSocket()
          .onSuccess(socket -> socket.writeTextMessage(EXPIRED).onComplete(sent -> socket.close()));
    } else {
      respond(request, 200, EXPIRED);
    }
  }

  /** One that asks for initial events is a list, which client-go would repeat without a pause. */
  private static boolean resumesWatch(HttpServerRequest request) {
    String watch = request.getParam("watch", "false");
    boolean watches =
        !(watch.equals("0") || watch.equalsIgnoreCase("false"))
            || request.path().matches("/(api|apis/[^/]+)/[^/]+/watch/.*");
    return watches && !request.getParam("sendInitialEvents", "false").equals("true");
  }

  private static void respond(HttpServerRequest request, int status, String body) {
    request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .end(body);
  }
}
