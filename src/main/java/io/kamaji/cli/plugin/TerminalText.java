package io.kamaji.cli.plugin;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Formats tables, trees, ages and sizes for a terminal. */
public final class TerminalText {
  /** A line and the lines below it. */
  record Branch(String text, List<Branch> children) {
    static Branch leaf(String text) {
      return new Branch(text, List.of());
    }
  }

  private TerminalText() {}

  /**
   * Removes control characters, since messages quote tenants and servers, which must not control
   * the terminal.
   */
  public static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}+", " ");
  }

  public static String table(List<String> headings, Stream<List<String>> rows) {
    return String.join("\n", columns(Stream.concat(Stream.of(headings), rows).toList()));
  }

  static List<String> columns(List<List<String>> rows) {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        line.append(oneLine(cell)).append(" ".repeat(width(rows, column) - cell.length() + 3));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  private static int width(List<List<String>> rows, int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
  }

  /** Draws the tree in ASCII, which survives any locale and being pasted into a ticket. */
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

  /** A duration in the form of an age in kubectl, such as {@code 5m} or {@code 3d}. */
  static String age(Duration time) {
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
