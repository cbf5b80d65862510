package io.kamaji.cli.manager;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import org.jboss.logmanager.ExtLogRecord;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.junit.jupiter.api.Test;

class OneLineLogsTest {
  @Test
  void neitherAMessageNorAnExceptionsTextStartsALine() {
    ExtLogRecord record =
        new ExtLogRecord(Level.WARNING, "tenant: %s", ExtLogRecord.FormatStyle.PRINTF, "logger");
    record.setParameters(new Object[] {"100%\r\nFORGED"});
    record.setThrown(new IllegalStateException("a\nFORGED", new RuntimeException("b\nFORGED")));

    assertThat(new OneLineLogs().isLoggable(record)).isTrue();

    assertThat(new PatternFormatter("%s%e%n").format(record))
        .contains(
            "tenant: 100%\\u000d\\nFORGED",
            "java.lang.IllegalStateException: a\\nFORGED",
            "java.lang.RuntimeException: b\\nFORGED",
            "neitherAMessageNorAnExceptionsTextStartsALine")
        .doesNotContain("\nFORGED");
  }
}
