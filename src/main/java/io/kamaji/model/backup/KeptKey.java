package io.kamaji.model.backup;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Json;
import io.kamaji.api.Labels;
import io.kamaji.api.SecretData;
import io.kamaji.api.backup.KeySecret;

/** The operator's copy of a backup key. Each namespace that uses a key has a copy of its own. */
public record KeptKey(String namespace, String id) {
  public static final String ENTRY = "key";

  private static final String COMPONENT = "backup-key";

  /** The dot cannot be part of a namespace's name, so no two pairs give one name. */
  public String name() {
    return COMPONENT + "-" + namespace + "." + id;
  }

  /** It lacks the project's label, which would keep it in the operator's memory. */
  public Secret secret(String operatorNamespace, KeySecret original, String key) {
    Secret manifest =
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(original.name())
            .endMetadata()
            .withData(SecretData.EMPTY.with(original.key(), key).encoded())
            .build();
    return new SecretBuilder()
        .withNewMetadata()
        .withNamespace(operatorNamespace)
        .withName(name())
        .addToLabels(Labels.COMPONENT, COMPONENT)
        .addToLabels("kamaji.clastix.io/namespace", namespace)
        .endMetadata()
        .withImmutable(true)
        .withData(
            SecretData.EMPTY.with(ENTRY, key).with("secret.json", Json.write(manifest)).encoded())
        .build();
  }
}
