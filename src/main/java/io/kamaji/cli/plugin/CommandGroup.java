package io.kamaji.cli.plugin;

/** A command that does nothing without one of its subcommands. */
public abstract class CommandGroup extends PluginCommand {
  @Override
  public final void run() {
    throw new CommandFailure("say what to do: " + String.join(", ", spec.subcommands().keySet()));
  }
}
