package io.kamaji.cli.plugin;

import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description =
        "Prints the script through which kubectl completes these commands. Save it on the PATH as"
            + " an executable named kubectl_complete-kamaji.")
public final class CompletionCommand extends PluginCommand {
  @Override
  public void run() {
    print("#!/bin/sh\nexec kubectl-kamaji __complete -- \"$@\"");
  }
}
