package io.kamaji.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.function.UnaryOperator;

/** What Maven recorded about this build. */
public record Build(String version, String commit, String dirty, String time) {
  public static final String PROJECT = "kamaji-java";
  public static final Build CURRENT = load();

  private static Build load() {
    Properties properties = new Properties();
    try (InputStream file = Build.class.getResourceAsStream("/build.properties")) {
      properties.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Outside a git checkout the placeholders stay as they are.
    UnaryOperator<String> value =
        key -> properties.getProperty(key, "").replaceAll("^\\$\\{.*", "unknown");
    return new Build(
        value.apply("version"), value.apply("commit"), value.apply("dirty"), value.apply("time"));
  }
}
