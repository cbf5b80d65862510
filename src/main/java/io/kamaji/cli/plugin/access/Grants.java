package io.kamaji.cli.plugin.access;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.kamaji.api.Labels;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** The credentials of one tenant, through a client with its super-admin's rights. */
record Grants(KubernetesClient tenant) {
  /** An API server accepts a token for this long after the expiry that is written in it. */
  private static final Duration LEEWAY = Duration.ofMinutes(1);

  /** An API server issues no token for less than ten minutes. */
  static final Duration SHORTEST = Duration.ofMinutes(10).plus(LEEWAY);

  record Issued(Grant grant, String token) {
    @Override
    public String toString() {
      return "Issued[" + grant + "]";
    }
  }

  static <T> T in(ManagementCluster cluster, String name, String action, Function<Grants, T> work) {
    return cluster.inTenant(
        cluster.kubeconfig(name, "super-admin.conf"),
        action + " in tenant " + name,
        client -> work.apply(new Grants(client)));
  }

  List<Grant> all() {
    return tenant
        .serviceAccounts()
        .inNamespace(Grant.HOME)
        .withLabel(Labels.PROJECT)
        .list()
        .getItems()
        .stream()
        .map(Grant::of)
        .toList();
  }

  /** Also clears away the grants that have expired. */
  Issued issue(Grant wanted, Duration lifetime) {
    if (tenant.rbac().clusterRoles().withName(wanted.role()).get() == null) {
      throw new CommandFailure(
          "--role: the tenant has no ClusterRole \""
              + wanted.role()
              + "\"; try view, edit or admin");
    }
    if (tenant.namespaces().withName(Grant.HOME).get() == null) {
      tenant
          .resource(
              new NamespaceBuilder().withMetadata(Grant.metadata(null, Grant.HOME).build()).build())
          .serverSideApply();
    }
    all().stream().filter(old -> old.hasExpired(Instant.now())).forEach(this::revoke);
    // The account comes first and has the record, so that whatever is left half done can be listed.
    tenant.resource(wanted.account()).create();
    try {
      tenant.resource(wanted.binding()).create();
      TokenRequest answer =
          tenant
              .serviceAccounts()
              .inNamespace(Grant.HOME)
              .withName(wanted.id())
              .tokenRequest(
                  new TokenRequestBuilder()
                      .withNewSpec()
                      .withExpirationSeconds(lifetime.minus(LEEWAY).toSeconds())
                      .endSpec()
                      .build());
      // The server may allow less than was asked for, and its clock is the one that counts.
      Grant granted =
          wanted.expiring(Instant.parse(answer.getStatus().getExpirationTimestamp()).plus(LEEWAY));
      tenant
          .resource(granted.account())
          .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(granted.account()));
      return new Issued(granted, answer.getStatus().getToken());
    } catch (KubernetesClientException e) {
      revoke(wanted);
      throw e;
    }
  }

  /** Without its binding the token has no rights at once, and within ten seconds it is refused. */
  void revoke(Grant grant) {
    tenant.resource(grant.binding()).delete();
    tenant.resource(grant.account()).delete();
  }
}
