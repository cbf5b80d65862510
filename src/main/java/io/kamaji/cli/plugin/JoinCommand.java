package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.model.condition.Conditions;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.Kubeconfig;
import java.net.URI;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "join-command",
    description =
        "Makes a bootstrap token in a tenant, and prints the command that joins a worker with it.")
public final class JoinCommand extends TenantCommand {
  private static final String TOKEN_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789";

  record JoinDetails(String endpoint, String token, List<String> caCertHashes, String expires) {
    String command() {
      return "kubeadm join "
          + shellQuoted(endpoint)
          + " --token "
          + token
          + caCertHashes.stream()
              .map(hash -> " --discovery-token-ca-cert-hash " + hash)
              .collect(Collectors.joining());
    }
  }

  @Option(
      names = "--ttl",
      defaultValue = "24h",
      paramLabel = "DURATION",
      description = "How long the token works.")
  Duration lifetime;

  @Mixin OutputOption output;

  @Override
  public void run(ManagementCluster cluster) {
    if (lifetime.isNegative() || lifetime.isZero()) {
      throw new CommandFailure("--ttl must be more than 0");
    }
    Kubeconfig admin = cluster.kubeconfig(name, "admin.conf");
    String id = randomText(6);
    String secret = randomText(16);
    String expires = Conditions.timestamp(Instant.now().plus(lifetime));
    Secret token =
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace("kube-system")
            .withName("bootstrap-token-" + id)
            .endMetadata()
            .withType("bootstrap.kubernetes.io/token")
            .addToStringData("token-id", id)
            .addToStringData("token-secret", secret)
            .addToStringData("expiration", expires)
            .addToStringData("usage-bootstrap-authentication", "true")
            .addToStringData("usage-bootstrap-signing", "true")
            .addToStringData("auth-extra-groups", "system:bootstrappers:kubeadm:default-node-token")
            .build();
    cluster.inTenant(
        admin, "make a token in tenant " + name, tenant -> tenant.resource(token).create());
    JoinDetails details =
        new JoinDetails(
            URI.create(admin.server()).getAuthority(),
            id + "." + secret,
            Pem.certificates(admin.authority()).stream()
                .map(authority -> Keys.fingerprint(authority.getPublicKey()))
                .toList(),
            expires);
    print(output.write(details, details::command));
  }

  /**
   * The endpoint comes from a Secret that others may write, and the printed command is run as root.
   */
  private static String shellQuoted(String text) {
    return text.matches("[A-Za-z0-9][A-Za-z0-9.:_-]*")
        ? text
        : "'" + text.replace("'", "'\\''") + "'";
  }

  private static String randomText(int count) {
    return new SecureRandom()
        .ints(count, 0, TOKEN_LETTERS.length())
        .mapToObj(index -> TOKEN_LETTERS.substring(index, index + 1))
        .collect(Collectors.joining());
  }
}
