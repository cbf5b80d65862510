package io.kamaji.cli.plugin.backup;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.cli.plugin.ManagementCluster;
import picocli.CommandLine.Option;

/** The flags that name an archive's encryption key. */
final class KeyOptions {
  @Option(
      names = "--key-secret",
      required = true,
      paramLabel = "SECRET",
      description = "The Secret in this namespace with the archive's key.")
  String secret;

  @Option(
      names = "--key-entry",
      defaultValue = "key",
      paramLabel = "ENTRY",
      description = "Its entry.")
  String entry;

  KeySecret reference(ManagementCluster cluster) {
    cluster.failIfMissing(Secret.class, secret);
    return new KeySecret(secret, entry);
  }
}
