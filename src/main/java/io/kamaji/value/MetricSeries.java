package io.kamaji.value;

import com.google.common.primitives.Doubles;
import java.util.Optional;

/** One line of Prometheus's text format, as Kubernetes' programs write it: with no timestamp. */
public record MetricSeries(String name, String labels, double value) {
  public static Optional<MetricSeries> parse(String line) {
    int space = line.lastIndexOf(' ');
    Double value = space < 0 ? null : Doubles.tryParse(line.substring(space + 1));
    if (value == null) {
      return Optional.empty();
    }
    int brace = line.indexOf('{');
    return Optional.of(
        brace < 0 || brace > space
            ? new MetricSeries(line.substring(0, space), "", value)
            : new MetricSeries(
                line.substring(0, brace), "," + line.substring(brace + 1, space), value));
  }

  /** The label's value, up to its first quotation mark; empty if the series lacks the label. */
  public String label(String label) {
    String start = "," + label + "=\"";
    int from = labels.indexOf(start);
    int to = from < 0 ? -1 : labels.indexOf('"', from + start.length());
    return to < 0 ? "" : labels.substring(from + start.length(), to);
  }
}
