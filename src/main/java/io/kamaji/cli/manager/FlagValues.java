package io.kamaji.cli.manager;

import io.kamaji.model.condition.Text;
import io.kamaji.value.GoDuration;
import io.kamaji.value.HostPort;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Flag values in the forms that Go programs take. */
public final class FlagValues {

  private FlagValues() {}

  public static Duration duration(String text) {
    String fault = "'" + text + "' is not a duration such as 30s or 1h30m";
    return GoDuration.parse(text).orElseThrow(() -> new TypeConversionException(fault));
  }

  /** {@code :8080} is every interface. */
  static HostPort address(CommandLine command, String flag, String text) {
    return HostPort.parse(text.startsWith(":") ? "0.0.0.0" + text : text)
        .orElseThrow(() -> new ParameterException(command, flag + " must be HOST:PORT or :PORT"));
  }

  static Optional<HostPort> optionalAddress(CommandLine command, String flag, String text) {
    return text.isEmpty() || text.equals("0")
        ? Optional.empty()
        : Optional.of(address(command, flag, text));
  }

  static List<String> items(String list) {
    return Arrays.stream(list.split(",", -1)).flatMap(item -> Text.given(item).stream()).toList();
  }
}
