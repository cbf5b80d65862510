package io.kamaji.cli.plugin.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.fleet.ClassStatus;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.model.condition.Conditions;
import picocli.CommandLine.Command;

@Command(
    name = "undo",
    description =
        "Puts the template from before the last change back in the class, and ends a pause.")
final class UndoRollout extends ClassCommand {
  @Override
  public void run(ManagementCluster cluster) {
    TenantClass found = read(cluster);
    ClassStatus status = found.statusOrEmpty();
    ClassStatus.Revision present = ClassStatus.Revision.of(found.getSpec().template());
    boolean finished = status.current() != null && status.current().id().equals(present.id());
    ClassStatus.Revision earlier = finished ? status.previous() : status.current();
    if (earlier == null) {
      throw new CommandFailure("TenantClass " + name + " has had no earlier template");
    }
    if (finished
        && Conditions.find(status.conditions(), ClassStatus.ROLLED_OUT)
            .filter(last -> last.getReason().equals("TakingBack"))
            .isPresent()) {
      throw new CommandFailure(
          "the last change of TenantClass " + name + " is already being taken back");
    }
    ObjectNode patch = unpausing();
    patch
        .putObject("spec")
        .set(
            "template",
            MergePatch.between(Json.tree(present.template()), Json.tree(earlier.template())));

    cluster.merge(found, patch);
    say(
        "TenantClass %s has revision %s again, %s. If Git holds the class, revert it there too."
            .formatted(
                name,
                earlier.id(),
                finished ? "which spreads as a new wave" : "and its tenants return to it now"));
  }
}
