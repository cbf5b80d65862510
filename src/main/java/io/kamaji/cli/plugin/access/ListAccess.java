package io.kamaji.cli.plugin.access;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.OutputOption;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.TerminalText;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "Lists the credentials of a tenant that still work.")
final class ListAccess extends TenantCommand {
  @Mixin OutputOption output;

  @Override
  public void run(ManagementCluster cluster) {
    List<Grant> grants =
        Grants.in(cluster, name, "list the credentials", Grants::all).stream()
            .filter(grant -> !grant.hasExpired(Instant.now()))
            .toList();
    print(
        output.write(
            grants,
            () ->
                TerminalText.table(
                    List.of("ID", "PERSON", "ROLE", "NAMESPACE", "EXPIRES", "GRANTED BY"),
                    grants.stream().map(ListAccess::row))));
  }

  private static List<String> row(Grant grant) {
    return List.of(
        grant.id(),
        grant.person(),
        grant.role(),
        requireNonNullElse(grant.namespace(), "<all>"),
        grant.expires(),
        grant.grantedBy());
  }
}
