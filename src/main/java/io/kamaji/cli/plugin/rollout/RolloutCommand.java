package io.kamaji.cli.plugin.rollout;

import io.kamaji.cli.plugin.CommandGroup;
import picocli.CommandLine.Command;

@Command(
    name = "rollout",
    description = "Shows, pauses, resumes or takes back the change of a TenantClass.",
    subcommands = {RolloutStatus.class, PauseRollout.class, ResumeRollout.class, UndoRollout.class})
public final class RolloutCommand extends CommandGroup {}
