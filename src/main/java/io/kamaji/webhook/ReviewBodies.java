package io.kamaji.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.kamaji.limit.ByteBudget;
import io.kamaji.limit.JsonWeight;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Receives admission reviews within a limit for each, and one for all that are in flight. */
final class ReviewBodies {
  /** Two copies of the largest object that an API server takes, with 100,000 values. */
  private static final long HEAVIEST = 12L << 20;

  private static final long IN_FLIGHT = 36L << 20;

  /** An API server's timeout for a webhook is at most this, so it has given up by then. */
  private static final long ARRIVAL_MILLIS = 30_000;

  /** All users share their API server's address, so its ordinary reviews get a share apart. */
  private static final long ORDINARY = 64 << 10;

  private static final String TOO_HEAVY =
      "the request is larger than the operator's limit of 12 MiB, in which each JSON value counts "
          + JsonWeight.PER_VALUE
          + " bytes more than its text";

  private static final String NO_ROOM =
      "the operator is judging too many large requests at once; try again";

  private final ByteBudget budget = new ByteBudget(() -> IN_FLIGHT);

  /** Hands the whole body to the judge, on a worker thread, or else denies the request. */
  void receive(RoutingContext context, Consumer<String> judge) {
    new Arrival(context, judge).start();
  }

  private static String partyOf(HttpServerRequest request) {
    String length = requireNonNullElse(request.getHeader("Content-Length"), "");
    boolean ordinary = length.matches("[0-9]{1,9}") && Long.parseLong(length) <= ORDINARY;
    return request.remoteAddress().hostAddress() + (ordinary ? "" : " large");
  }

  /** One request. Only its event loop touches this. */
  private final class Arrival {
    private final RoutingContext context;

    private final Consumer<String> judge;
    private final String party;

    private final JsonWeight weight = new JsonWeight();
    private Buffer body = Buffer.buffer();
    private long taken;
    private @Nullable String refusal;

    Arrival(RoutingContext context, Consumer<String> judge) {
      this.context = context;

      this.judge = judge;
      this.party = partyOf(context.request());
    }

    void start() {
      HttpServerRequest request = context.request();
      long timer = context.vertx().setTimer(ARRIVAL_MILLIS, unused -> request.connection().close());
      request
          .handler(this::append)
          .resume()
          .end()
          .onComplete(unused -> context.vertx().cancelTimer(timer))
          .onSuccess(unused -> answer())
          .onFailure(unused -> release());
    }

    private void append(Buffer chunk) {
      if (refusal != null) {
        Denial.keepHead(body, chunk);
        return;
      }
      long total = weight.add(chunk.getBytes());
      body.appendBuffer(chunk);
      if (total <= HEAVIEST && budget.take(party, total - taken)) {
        taken = total;
        return;
      }
      refusal = total > HEAVIEST ? TOO_HEAVY : NO_ROOM;
      Buffer head = Buffer.buffer();
      Denial.keepHead(head, body);
      body = head;
      release();
    }

    private void answer() {
      if (refusal != null) {
        new Denial(refusal).answer(context, body);
        return;
      }
      // The room stays taken until the judge is done, even if the caller has hung up.
      context
          .vertx()
          .executeBlocking(
              () -> {
                judge.accept(body.toString(UTF_8));
                return true;
              },
              /* ordered= */ false)
          .onComplete(unused -> release())
          .onFailure(context::fail);
    }

    private void release() {
      budget.release(party, taken);
      taken = 0;
    }
  }
}
