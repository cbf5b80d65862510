package io.kamaji.cli.plugin.access;

import io.kamaji.cli.plugin.CommandGroup;
import picocli.CommandLine.Command;

@Command(
    name = "access",
    description = "Lists or revokes the credentials that kubeconfig --role has made.",
    subcommands = {ListAccess.class, RevokeAccess.class})
public final class AccessCommand extends CommandGroup {}
