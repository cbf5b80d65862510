package io.kamaji.limit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes untrusted text safe to put in a log, a status or a terminal. */
public final class OneLine {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private OneLine() {}

  /** Escapes control characters, and truncates the text to about {@code longest} characters. */
  public static String of(String text, int longest) {
    return truncate(
        CONTROL
            .matcher(truncate(text, longest))
            .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0)))),
        longest);
  }

  private static String truncate(String text, int longest) {
    if (text.length() <= longest) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(longest - 1)) ? longest - 1 : longest;
    return text.substring(0, end) + "...";
  }

  private static String escape(char control) {
    return control == '\n' ? "\\n" : "\\u%04x".formatted((int) control);
  }
}
