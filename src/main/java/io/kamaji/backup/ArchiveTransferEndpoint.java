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

/**
 * Hands an archive to {@code kubectl kamaji}, or takes one from it, through the API server's proxy.
 */
@Singleton
public final class ArchiveTransferEndpoint {
  private record Ticket(HttpMethod method, FileTransfer transfer, Path file, Runnable onDone) {}

  private final Map<String, Ticket> open = new ConcurrentHashMap<>();
  private final Set<String> done = ConcurrentHashMap.newKeySet();

  /** With their UIDs. A deleted file keeps its room on the disk for as long as one has it open. */
  private final Map<HttpServerRequest, String> moving = new ConcurrentHashMap<>();

  private final Spool spool;
  private final Settings settings;

  ArchiveTransferEndpoint(Spool spool, Settings settings) {
    this.spool = spool;
    this.settings = settings;
  }

  /** Gives the path on the API server at which the spooled file can be had. */
  public String offer(String uid, FileTransfer transfer, Runnable onDone) {
    return await(uid, new Ticket(HttpMethod.GET, transfer, spool.fileOf(uid), onDone));
  }

  /** Gives the path to which the file can be sent. */
  public String expect(String uid, FileTransfer transfer, Runnable onDone) {
    return await(uid, new Ticket(HttpMethod.PUT, transfer, spool.fileOf(uid), onDone));
  }

  public boolean isOpen(String uid) {
    return open.containsKey(uid);
  }

  public boolean isDone(String uid) {
    return done.contains(uid);
  }

  /** Also deletes the file. */
  public void close(String uid) {
    open.remove(uid);
    done.remove(uid);
    moving.forEach(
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
    Ticket ticket = open.get(uid);
    if (ticket == null
        || !ticket.method().equals(request.method())
        || !hasToken(request, ticket)
        || isDone(uid)) {
      context
          .response()
          .setStatusCode(HttpURLConnection.HTTP_NOT_FOUND)
          .end("no such transfer is open\n");
      return;
    }
    moving.put(request, uid);
    Future<Void> moved =
        ticket.method().equals(HttpMethod.GET)
            ? context.response().sendFile(ticket.file().toString())
            : receive(context, uid, ticket);
    moved
        .onComplete(unused -> moving.remove(request))
        .onSuccess(
            unused -> {
              if (isOpen(uid)) {
                done.add(uid);
              }
              ticket.onDone().run();
            })
        .onFailure(error -> request.connection().close());
  }

  private Future<Void> receive(RoutingContext context, String uid, Ticket ticket) {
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
        .open(ticket.file().toString(), new OpenOptions().setTruncateExisting(true))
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

  private static boolean hasToken(HttpServerRequest request, Ticket ticket) {
    return MessageDigest.isEqual(
        Digests.sha256(requireNonNullElse(request.getHeader(FileTransfer.HEADER), ""))
            .getBytes(UTF_8),
        ticket.transfer().tokenSHA256().getBytes(UTF_8));
  }

  private String await(String uid, Ticket ticket) {
    open.put(uid, ticket);
    return "/api/v1/namespaces/%s/pods/https:%s:%d/proxy%s%s"
        .formatted(
            settings.namespace(),
            System.getenv("HOSTNAME"),
            settings.webhook().address().port(),
            FileTransfer.PATH,
            uid);
  }
}
