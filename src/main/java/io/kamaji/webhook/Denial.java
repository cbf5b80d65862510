package io.kamaji.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.json.Json;
import io.kamaji.metrics.ControllerMetrics;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Denies every request. These come from tenants, as large and as many as they like, so nothing is
 * kept of one but its start, where an API server writes the UID.
 */
record Denial(String path, String message, ControllerMetrics metrics)
    implements Handler<RoutingContext> {
  private static final int HEAD = 1024;
  private static final Pattern UID = Pattern.compile("\"uid\"\\s*:\\s*\"([\\w-]+)\"");

  @Override
  public void handle(RoutingContext context) {
    long start = System.nanoTime();
    Buffer head = Buffer.buffer();
    context
        .request()
        .handler(chunk -> keepHead(head, chunk))
        .endHandler(unused -> answer(context, head, start))
        .resume();
  }

  static void keepHead(Buffer head, Buffer chunk) {
    head.appendBuffer(chunk, 0, Math.min(chunk.length(), HEAD - head.length()));
  }

  /** Takes the {@link System#nanoTime} at which the request began. */
  void answer(RoutingContext context, Buffer head, long start) {
    Matcher uid = UID.matcher(head.toString(UTF_8));
    HttpServerResponse response = context.response();
    if (uid.find()) {
      Review.Response denial = new Review.Request(uid.group(1), Json.object(), null).deny(message);
      response.putHeader("Content-Type", "application/json").end(Json.write(Review.of(denial)));
    } else {
      response.setStatusCode(400).end("expected an AdmissionReview with a request\n");
    }
    metrics.admission(path, response.getStatusCode(), Duration.ofNanos(System.nanoTime() - start));
  }
}
