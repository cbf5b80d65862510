package io.kamaji.cli.plugin.rotate;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.Annotations;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.model.tenant.TenantSecret;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "certificates",
    description =
        "Issues every certificate and kubeconfig again, under the same CAs, and rolls the pods.")
final class RotateCertificates extends TenantCommand {
  @Mixin Waiter waiter;

  @Override
  public void run(ManagementCluster cluster) {
    cluster.tenant(name);
    long before = cluster.require(Deployment.class, name).getMetadata().getGeneration();
    leaves(cluster).forEach(secret -> cluster.annotate(secret, Annotations.ROTATE, ""));
    waiter.await(cluster, () -> progressOf(cluster, before));
  }

  private Waiter.Progress progressOf(ManagementCluster cluster, long before) {
    boolean issued = leaves(cluster).noneMatch(Annotations::asksForRotation);
    return issued && hasRolled(cluster.require(Deployment.class, name), before)
        ? new Waiter.Progress("Every pod runs with new certificates.", true)
        : new Waiter.Progress(Waiter.readiness(cluster.tenant(name)), false);
  }

  private Stream<Secret> leaves(ManagementCluster cluster) {
    return Stream.of(TenantSecret.values())
        .filter(kind -> kind.certificateFormat().isPresent())
        .flatMap(kind -> cluster.find(Secret.class, kind.nameFor(name)).stream());
  }

  private static boolean hasRolled(Deployment deployment, long before) {
    var status = deployment.getStatus();
    long generation = deployment.getMetadata().getGeneration();
    return generation > before
        && requireNonNullElse(status.getObservedGeneration(), 0L) == generation
        && Stream.of(
                status.getReplicas(), status.getUpdatedReplicas(), status.getAvailableReplicas())
            .allMatch(
                count -> requireNonNullElse(count, 0).equals(deployment.getSpec().getReplicas()));
  }
}
