package io.kamaji.cli.plugin.access;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.json.Json;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "kubeconfig",
    description =
        "Prints the kubeconfig of a tenant's administrator or, with --role, one for a person that"
            + " expires.")
public final class KubeconfigCommand extends TenantCommand {
  private static final Duration USUAL_LIFETIME = Duration.ofHours(8);

  @Option(names = "--super-admin", description = "The one that RBAC does not apply to.")
  boolean superAdmin;

  @Option(
      names = "--in-cluster",
      description = "With the Service's name as the server, for pods of the management cluster.")
  boolean inCluster;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description = "Makes a credential with this ClusterRole of the tenant, such as view or edit.")
  @Nullable String role;

  @Option(
      names = "--role-namespace",
      paramLabel = "NAME",
      description = "The only namespace of the tenant in which the role applies.")
  @Nullable String roleNamespace;

  @Option(
      names = "--ttl",
      paramLabel = "DURATION",
      description = "How long it works: at least 11m, and 8h by default.")
  @Nullable Duration lifetime;

  @Option(
      names = "--for",
      paramLabel = "PERSON",
      description = "Whose it is. Defaults to your name in the management cluster.")
  @Nullable String person;

  @Override
  public void run(ManagementCluster cluster) {
    String entry = (superAdmin ? "super-admin" : "admin") + (inCluster ? ".svc" : ".conf");
    if (role == null) {
      if (lifetime != null || person != null || roleNamespace != null) {
        throw new CommandFailure(
            "--ttl, --for and --role-namespace need --role, such as --role view");
      }
      print(cluster.kubeconfigText(name, entry));
      return;
    }
    Duration ttl = requireNonNullElse(lifetime, USUAL_LIFETIME);
    Grant wanted = wanted(role, ttl, ownName(cluster));
    Grants.Issued issued =
        Grants.in(cluster, name, "make a credential", grants -> grants.issue(wanted, ttl));
    Grant grant = issued.grant();
    print(cluster.kubeconfig(name, entry).writeWithToken(name, grant.id(), issued.token()));
    say(
        "It works until %s. To end it sooner: kubectl kamaji -n %s access revoke %s %s"
            .formatted(grant.expires(), cluster.namespace, name, grant.id()));
  }

  private Grant wanted(String role, Duration ttl, String granter) {
    if (superAdmin) {
      throw new CommandFailure("--super-admin cannot be used with --role");
    }
    if (ttl.compareTo(Grants.SHORTEST) < 0) {
      throw new CommandFailure(
          "--ttl must be at least 11m, since Kubernetes issues no shorter token");
    }
    if (!role.matches("[A-Za-z0-9][A-Za-z0-9:._-]{0,252}")) {
      throw new CommandFailure("--role is not the name of a ClusterRole");
    }
    if (roleNamespace != null && !Text.isDnsName(roleNamespace)) {
      throw new CommandFailure("--role-namespace is not the name of a namespace");
    }
    String holder = OneLine.of(Text.given(person).orElse(granter), 253);
    String id = Grant.idPrefix(holder) + UUID.randomUUID().toString().substring(0, 8);
    return new Grant(
        id, holder, role, roleNamespace, Conditions.timestamp(Instant.now().plus(ttl)), granter);
  }

  private static String ownName(ManagementCluster cluster) {
    JsonNode review =
        Json.object()
            .put("apiVersion", "authentication.k8s.io/v1")
            .put("kind", "SelfSubjectReview");
    String answer =
        cluster.client.raw(
            "/apis/authentication.k8s.io/v1/selfsubjectreviews", "POST", review.toString());
    return Json.parse(answer).at("/status/userInfo/username").asText();
  }
}
