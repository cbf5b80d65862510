package io.kamaji.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.json.Json;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Denies every request with one message. Tenants can send such requests in any size and number, so
 * only the start of a body is kept, where an API server writes the review's UID.
 */
record FixedDenial(String message) implements Handler<RoutingContext> {
  private static final int HEAD = 1024;
  private static final Pattern UID = Pattern.compile("\"uid\"\\s*:\\s*\"([\\w-]+)\"");

  @Override
  public void handle(RoutingContext context) {

    Buffer head = Buffer.buffer();
    context
        .request()
        .handler(chunk -> keepHead(head, chunk))
        .endHandler(unused -> answer(context, head))
        .resume();
  }

  static void keepHead(Buffer head, Buffer chunk) {
    head.appendBuffer(chunk, 0, Math.min(chunk.length(), HEAD - head.length()));
  }

  void answer(RoutingContext context, Buffer head) {
    Matcher uid = UID.matcher(head.toString(UTF_8));
    if (uid.find()) {
      new Review.Request(uid.group(1), Json.object(), null).deny(message).send(context);
    } else {
      Review.refuseMalformed(context);
    }
  }
}
