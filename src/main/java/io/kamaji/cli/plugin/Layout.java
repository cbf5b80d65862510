package io.kamaji.cli.plugin;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Text for a terminal. */
public final class Layout {
  /** A line and the lines below it. */
  record Branch(String text, List<Branch> children) {
    static Branch leaf(String text) {
      return new Branch(text, List.of());
    }
  }

  private Layout() {}

  /** Messages quote tenants and servers, which must not steer the terminal. */
  static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}+", " ");
  }

  public static List<String> columns(List<List<String>> rows) {
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(
                        column -> {
                          int width =
                              rows.stream()
                                  .mapToInt(other -> other.get(column).length())
                                  .max()
                                  .orElse(0);
                          return oneLine(row.get(column))
                              + " ".repeat(width - row.get(column).length() + 3);
                        })
                    .collect(Collectors.joining())
                    .stripTrailing())
        .toList();
  }

  /** In ASCII, which every locale and ticket system keeps whole. */
  static String tree(Branch root) {
    StringBuilder text = new StringBuilder(oneLine(root.text())).append('\n');
    for (int i = 0; i < root.children().size(); i++) {
      boolean last = i == root.children().size() - 1;
      text.append(last ? "`- " : "|- ")
          .append(
              tree(root.children().get(i)).stripTrailing().replace("\n", last ? "\n   " : "\n|  "))
          .append('\n');
    }
    return text.toString();
  }

  /** As kubectl gives an age. */
  static String span(Duration time) {
    if (time.toDays() >= 2) {
      return time.toDays() + "d";
    }
    if (time.toHours() >= 2) {
      return time.toHours() + "h";
    }
    return time.toMinutes() >= 2 ? time.toMinutes() + "m" : Math.max(0, time.toSeconds()) + "s";
  }

  public static String size(long bytes) {
    return bytes < 1 << 20
        ? String.format(Locale.ROOT, "%.1f KiB", bytes / 0x1p10)
        : String.format(Locale.ROOT, "%.1f MiB", bytes / 0x1p20);
  }
}
