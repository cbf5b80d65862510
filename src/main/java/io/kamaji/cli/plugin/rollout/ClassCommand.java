package io.kamaji.cli.plugin.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.cli.plugin.ClusterCommand;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.json.Json;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Parameters;

/** A command about one class. */
abstract class ClassCommand extends ClusterCommand {
  @Parameters(
      showDefaultValue = Visibility.NEVER,
      paramLabel = "CLASS",
      description = "The TenantClass.")
  String name = "";

  TenantClass read(ManagementCluster cluster) {
    return cluster.require(TenantClass.class, name);
  }

  static ObjectNode unpausing() {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").putNull(Annotations.PAUSED);
    return patch;
  }
}
