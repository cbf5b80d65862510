package io.kamaji.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** How a short run of a tool ended. */
public record CommandResult(int status, String stdout, String stderr) {
  public static CommandResult of(List<String> command, String input) {
    Path out = TestHost.file("");
    Path err = TestHost.file("");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(TestHost.file(input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    Process process = TestHost.unchecked(builder::start);
    try {
      assertThat(TestHost.unchecked(() -> process.waitFor(1, TimeUnit.MINUTES)))
          .as("%s ends", command)
          .isTrue();
      return new CommandResult(process.exitValue(), TestHost.read(out), TestHost.read(err));
    } finally {
      process.destroyForcibly();
    }
  }

  /** The output of a run that must succeed. */
  public String text() {
    assertThat(status).as(stderr).isZero();
    return stdout;
  }

  /** The complaint of a run that must fail. */
  public String refusal() {
    assertThat(status).as("the status after printing: %s", stdout).isNotZero();
    return stderr;
  }
}
