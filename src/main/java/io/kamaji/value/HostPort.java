package io.kamaji.value;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A network address; IPv6 is bracketed only when written out. */
public record HostPort(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]+)):([0-9]{1,5})");

  /** Reads exactly HOST:PORT, so that the result is safe inside a URL or a list of flags. */
  public static Optional<HostPort> parse(String text) {
    Matcher match = FORM.matcher(text.strip());
    if (!match.matches()) {
      return Optional.empty();
    }
    String host = requireNonNullElse(match.group(1), match.group(2));
    int port = Integer.parseInt(match.group(3));
    return port > 0 && port <= 65535 ? Optional.of(new HostPort(host, port)) : Optional.empty();
  }

  public String url() {
    return "https://" + this;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
