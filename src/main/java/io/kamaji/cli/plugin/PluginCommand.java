package io.kamaji.cli.plugin;

import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * A command of {@code kubectl kamaji}. Results go to stdout and all else to stderr; a failure exits
 * with 1.
 */
public abstract class PluginCommand implements Callable<Integer> {
  public static final int FAILED = 1;

  @Spec public CommandSpec spec;

  public abstract void run();

  @Override
  public final Integer call() {
    try {
      run();
      return ExitCode.OK;
    } catch (CommandFailure | InvalidField | Blocked e) {
      say("error: " + e.getMessage());
      return FAILED;
    }
  }

  /** Writes to stdout. */
  public final void print(String result) {
    PrintWriter out = spec.commandLine().getOut();
    out.print(result.isEmpty() || result.endsWith("\n") ? result : result + "\n");
    out.flush();
  }

  /** Writes one line to stderr. */
  public final void say(String remark) {
    spec.commandLine().getErr().println(TerminalText.oneLine(remark));
  }
}
