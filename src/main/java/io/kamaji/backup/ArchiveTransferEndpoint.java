package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.backup.FileTransfer;
import io.kamaji.config.Settings;
import io.kamaji.pki.Digests;
import io.vertx.core.Future;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sends archives to {@code kubectl kamaji} and receives them, through the API server's proxy. */
@Singleton
public final class ArchiveTransferEndpoint {
  private record OpenTransfer(
      HttpMethod method, FileTransfer transfer, Path file, Runnable onDone) {}

  private final Map<String, OpenTransfer> open = new ConcurrentHashMap<>();
  private final Set<String> done = ConcurrentHashMap.newKeySet();

  /** Requests by which files are open, with their UIDs. An open file keeps its disk space. */
  private final Map<HttpServerRequest, String> inFlight = new ConcurrentHashMap<>();

  private final Spool spool;
  private final Settings settings;

  ArchiveTransferEndpoint(Spool spool, Settings settings) {
    this.spool = spool;
    this.settings = settings;
  }

  /** Offers the spooled file, and returns the path on the API server from which to get it. */
  public String offer(String uid, FileTransfer transfer, Runnable onDone) {
    return register(uid, new OpenTransfer(HttpMethod.GET, transfer, spool.fileOf(uid), onDone));
  }

  /** Waits for a file, and returns the path on the API server to which to send it. */
  public String expect(String uid, FileTransfer transfer, Runnable onDone) {
    return register(uid, new OpenTransfer(HttpMethod.PUT, transfer, spool.fileOf(uid), onDone));
  }

  public boolean isOpen(String uid) {
    return open.containsKey(uid);
  }

  public boolean isDone(String uid) {
    return done.contains(uid);
  }

  /** Ends the transfer, and deletes its file. */
  public void close(String uid) {
    open.remove(uid);
    done.remove(uid);
    inFlight.forEach(
        (request, itsUid) -> {
          if (itsUid.equals(uid)) {
            request.connection().close();
          }
        });
    spool.drop(uid);
  }

  public void serve(RoutingContext context) {
    HttpServerRequest request = context.request();
    String uid = context.pathParam("uid");
    OpenTransfer expected = open.get(uid);
    if (expected == null
        || !expected.method().equals(request.method())
        || !hasToken(request, expected)
        || isDone(uid)) {
      context
          .response()
          .setStatusCode(HttpURLConnection.HTTP_NOT_FOUND)
          .end("no such transfer is open\n");
      return;
    }
    inFlight.put(request, uid);
    Future<Void> transferred =
        expected.method().equals(HttpMethod.GET)
            ? context.response().sendFile(expected.file().toString())
            : receive(context, uid, expected);
    transferred
        .onComplete(unused -> inFlight.remove(request))
        .onSuccess(
            unused -> {
              if (isOpen(uid)) {
                done.add(uid);
              }
              expected.onDone().run();
            })
        .onFailure(error -> request.connection().close());
  }

  private Future<Void> receive(RoutingContext context, String uid, OpenTransfer expected) {
    HttpServerRequest request = context.request().pause();
    String length = requireNonNullElse(request.getHeader("Content-Length"), "");
    if (!length.matches("[0-9]{1,18}") || Long.parseLong(length) > Spool.LARGEST) {
      return refuse(
          context,
          HttpURLConnection.HTTP_ENTITY_TOO_LARGE,
          "an archive needs a stated length of at most 8 GiB");
    }
    try {
      spool.reserve(uid, Long.parseLong(length));
    } catch (SpoolFullException e) {
      return refuse(context, FileTransfer.NO_ROOM, String.valueOf(e.getMessage()));
    }
    return context
        .vertx()
        .fileSystem()
        .open(expected.file().toString(), new OpenOptions().setTruncateExisting(true))
        .compose(request::pipeTo)
        .compose(unused -> context.response().end());
  }

  private static Future<Void> refuse(RoutingContext context, int code, String cause) {
    return context
        .response()
        .setStatusCode(code)
        .end(cause + "\n")
        .compose(unused -> Future.failedFuture(cause));
  }

  private static boolean hasToken(HttpServerRequest request, OpenTransfer expected) {
    return MessageDigest.isEqual(
        Digests.sha256(requireNonNullElse(request.getHeader(FileTransfer.HEADER), ""))
            .getBytes(UTF_8),
        expected.transfer().tokenSHA256().getBytes(UTF_8));
  }

  private String register(String uid, OpenTransfer expected) {
    open.put(uid, expected);
    return "/api/v1/namespaces/%s/pods/https:%s:%d/proxy%s%s"
        .formatted(
            settings.namespace(),
            System.getenv("HOSTNAME"),
            settings.webhook().address().port(),
            FileTransfer.PATH,
            uid);
  }
}
