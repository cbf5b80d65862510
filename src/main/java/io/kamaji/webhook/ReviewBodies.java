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

/**
 * Receives the bodies of admission reviews, within a memory limit for each and one for all that are
 * in flight.
 */
final class ReviewBodies {
  /**
   * Room for the old and the new copy of the largest object that an API server accepts, with
   * 100,000 JSON values.
   */
  private static final long MAX_WEIGHT = 12L << 20;

  private static final long MAX_WEIGHT_IN_FLIGHT = 36L << 20;

  /** The longest webhook timeout that Kubernetes allows, after which no API server still waits. */
  private static final long TIMEOUT_MILLIS = 30_000;

  /**
   * Reviews up to this size have their own share of the budget. All users arrive from the API
   * server's address, so one user's large reviews could otherwise crowd out everyone's.
   */
  private static final long SMALL_REVIEW_BYTES = 64 << 10;

  private static final String TOO_HEAVY =
      "the request is larger than the operator's limit of 12 MiB, in which each JSON value counts "
          + JsonWeight.PER_VALUE
          + " bytes more than its text";

  private static final String NO_ROOM =
      "the operator is judging too many large requests at once; try again";

  private final ByteBudget budget = new ByteBudget(() -> MAX_WEIGHT_IN_FLIGHT);

  /**
   * Passes the whole body to {@code judge} on a worker thread, or denies the request if it exceeds
   * a limit.
   */
  void receive(RoutingContext context, Consumer<String> judge) {
    new IncomingReview(context, judge).start();
  }

  private static String partyOf(HttpServerRequest request) {
    String length = requireNonNullElse(request.getHeader("Content-Length"), "");
    boolean small = length.matches("[0-9]{1,9}") && Long.parseLong(length) <= SMALL_REVIEW_BYTES;
    return request.remoteAddress().hostAddress() + (small ? "" : " large");
  }

  /** The state of one request. Only that request's event loop touches it. */
  private final class IncomingReview {
    private final RoutingContext context;

    private final Consumer<String> judge;
    private final String party;

    private final JsonWeight weight = new JsonWeight();
    private Buffer body = Buffer.buffer();
    private long reserved;
    private @Nullable String refusal;

    IncomingReview(RoutingContext context, Consumer<String> judge) {
      this.context = context;

      this.judge = judge;
      this.party = partyOf(context.request());
    }

    void start() {
      HttpServerRequest request = context.request();
      long timer = context.vertx().setTimer(TIMEOUT_MILLIS, unused -> request.connection().close());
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
        FixedDenial.keepHead(body, chunk);
        return;
      }
      long total = weight.add(chunk.getBytes());
      body.appendBuffer(chunk);
      if (total <= MAX_WEIGHT && budget.take(party, total - reserved)) {
        reserved = total;
        return;
      }
      refusal = total > MAX_WEIGHT ? TOO_HEAVY : NO_ROOM;
      Buffer head = Buffer.buffer();
      FixedDenial.keepHead(head, body);
      body = head;
      release();
    }

    private void answer() {
      if (refusal != null) {
        new FixedDenial(refusal).answer(context, body);
        return;
      }
      // The bytes stay reserved until the judge is done, even if the caller has hung up.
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
      budget.release(party, reserved);
      reserved = 0;
    }
  }
}
