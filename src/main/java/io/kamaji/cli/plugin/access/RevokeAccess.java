package io.kamaji.cli.plugin.access;

import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.TenantCommand;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Parameters;

@Command(name = "revoke", description = "Ends one credential of a tenant, or all of one person's.")
final class RevokeAccess extends TenantCommand {
  @Parameters(
      index = "1",
      paramLabel = "ID_OR_PERSON",
      showDefaultValue = Visibility.NEVER,
      description = "As access list shows it.")
  String which = "";

  @Override
  public void run(ManagementCluster cluster) {
    List<Grant> revoked = Grants.in(cluster, name, "revoke the credential", this::revoke);
    if (revoked.isEmpty()) {
      throw new CommandFailure(
          "tenant " + name + " has no credential with the id or person \"" + which + "\"");
    }
    revoked.forEach(grant -> say("Revoked " + grant.id() + "."));
  }

  private List<Grant> revoke(Grants grants) {
    List<Grant> matches =
        grants.all().stream()
            .filter(grant -> grant.id().equals(which) || grant.person().equals(which))
            .toList();
    matches.forEach(grants::revoke);
    return matches;
  }
}
