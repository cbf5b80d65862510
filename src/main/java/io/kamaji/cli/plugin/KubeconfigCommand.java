package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "kubeconfig", description = "Prints the kubeconfig of a tenant's administrator.")
public final class KubeconfigCommand extends TenantCommand {
  @Option(names = "--super-admin", description = "The one that RBAC does not apply to.")
  boolean superAdmin;

  @Option(
      names = "--in-cluster",
      description = "With the Service's name as the server, for pods of the management cluster.")
  boolean inCluster;

  @Override
  public void run(ManagementCluster cluster) {
    String entry = (superAdmin ? "super-admin" : "admin") + (inCluster ? ".svc" : ".conf");
    print(read(cluster, name, entry));
  }

  static String read(ManagementCluster cluster, String name, String entry) {
    TenantControlPlane tenant = cluster.tenant(name);
    return cluster
        .find(Secret.class, TenantSecret.ADMIN_KUBECONFIG.nameFor(name))
        .flatMap(secret -> Text.given(SecretData.of(secret).text(entry)))
        .orElseThrow(
            () ->
                new CommandFailure(
                    "tenant " + name + " has no kubeconfig yet. " + Waiter.readiness(tenant)));
  }
}
