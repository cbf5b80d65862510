package io.kamaji.controller.shared.keys;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.config.Settings;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Renewal;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The Secrets that the operator keeps for itself, in its namespace, with CAs that never lapse. */
@Singleton
public final class OperatorSecrets {
  /** Leaves are renewed this early because a renewal needs no consent and restarts nothing. */
  private static final Duration LEAF_DEADLINE = Duration.ofDays(120);

  /** A CA is extended years ahead, since etcd reads its trusted CA only when it starts. */
  private static final Duration AUTHORITY_DEADLINE = Duration.ofDays(5 * 365);

  private final SecretKeeper keeper;
  private final KeySource keys;
  private final String namespace;

  OperatorSecrets(SecretKeeper keeper, KeySource keys, Settings settings) {
    this.keeper = keeper;
    this.keys = keys;
    this.namespace = settings.namespace();
  }

  public SecretData ensure(String name, String component, SecretContent content) {
    return keeper.ensure(
        new ObjectMetaBuilder()
            .withNamespace(namespace)
            .withName(name)
            .withLabels(Map.of(Labels.PROJECT, Labels.PROJECT_VALUE, Labels.COMPONENT, component))
            .build(),
        content);
  }

  public void remove(String name) {
    keeper.remove(namespace, name);
  }

  public boolean exists(String name) {
    return find(name).isPresent();
  }

  public Optional<Secret> find(String name) {
    return keeper.find(namespace, name);
  }

  /** Empty if there is no such Secret. */
  public SecretData read(String name) {
    return find(name).map(SecretData::of).orElse(SecretData.EMPTY);
  }

  public Leaves leaves() {
    Issuer issuer = keys.issuer(KeyAlgorithm.ECDSA_P256);
    return new Leaves(issuer, new Renewal(issuer.now(), LEAF_DEADLINE));
  }

  /** A CA stored as {@code stem.crt} and {@code stem.key}; renewal keeps its key. */
  public SecretData withAuthority(SecretData stored, String stem, String commonName) {
    Issuer issuer = keys.issuer(KeyAlgorithm.ECDSA_P256);
    if (!stored.has(stem + ".key")) {
      Credential made = issuer.authority(commonName);
      return stored.with(stem + ".crt", made.certificatePem()).with(stem + ".key", made.keyPem());
    }
    Credential signer = Authority.of(stored, stem).signer();
    return new Renewal(issuer.now(), AUTHORITY_DEADLINE).isCurrent(signer)
        ? stored
        : stored.with(stem + ".crt", issuer.extend(signer).certificatePem());
  }
}
