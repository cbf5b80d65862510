package io.kamaji.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.value.MetricSeries;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.parsetools.RecordParser;
import java.util.ArrayList;
import java.util.List;

/** Picks a few series out of an API server's metrics as they arrive. */
final class MetricsAnswer {
  private static final int LARGEST_ANSWER = 64 << 20;
  private static final int LARGEST_KEPT = 2 << 20;
  private static final int LONGEST_LINE = 64 << 10;

  private final HttpClientResponse response;
  private final List<String> names;
  private final List<MetricSeries> kept = new ArrayList<>();
  private final Promise<List<MetricSeries>> result = Promise.promise();
  private long bytes;
  private long keptBytes;

  MetricsAnswer(HttpClientResponse response, List<String> names) {
    this.response = response;
    this.names = names;
  }

  Future<List<MetricSeries>> read() {
    RecordParser lines =
        RecordParser.newDelimited("\n", this::take)
            .maxRecordSize(LONGEST_LINE)
            .exceptionHandler(tooLong -> refuse());
    response
        .exceptionHandler(reportedByEnd -> {})
        .handler(lines)
        .end()
        .onSuccess(unused -> result.tryComplete(kept))
        .onFailure(result::tryFail);
    return result.future();
  }

  private void take(Buffer buffer) {
    String line = buffer.toString(UTF_8);
    bytes += buffer.length() + 1;
    if (bytes > LARGEST_ANSWER || keptBytes > LARGEST_KEPT) {
      refuse();
    } else if (names.stream().anyMatch(line::startsWith)) {
      keptBytes += buffer.length();
      MetricSeries.parse(line).ifPresent(kept::add);
    }
  }

  private void refuse() {
    if (result.tryFail(
        new GuestException(
            "cannot read /metrics: the answer is too large", GuestException.TOO_LARGE))) {
      response.request().reset();
    }
  }
}
