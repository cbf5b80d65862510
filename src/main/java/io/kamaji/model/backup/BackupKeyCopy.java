package io.kamaji.model.backup;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Labels;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.json.Json;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.value.SecretData;
import java.util.Map;

/** The operator's copy of a backup key. Each namespace that uses a key has a copy of its own. */
public record BackupKeyCopy(String namespace, String id) {
  public static final String ENTRY = "key";

  /** The label with the UID of the Namespace that the copy serves, since a name is used again. */
  public static final String OWNER = "kamaji.clastix.io/namespace-uid";

  private static final String COMPONENT = "backup-key";

  /** The labels that every copy for a namespace of this name has. */
  public static Map<String, String> labelsFor(String namespace) {
    return Map.of(Labels.COMPONENT, COMPONENT, "kamaji.clastix.io/namespace", namespace);
  }

  public static String idOf(Secret copy) {
    String name = copy.getMetadata().getName();
    return name.substring(name.indexOf('.') + 1);
  }

  public static boolean serves(Secret copy, Namespace namespace) {
    return namespace.getMetadata().getUid().equals(copy.getMetadata().getLabels().get(OWNER));
  }

  /** The dot cannot be part of a namespace's name, so no two pairs give one name. */
  public String name() {
    return COMPONENT + "-" + namespace + "." + id;
  }

  /** The copy. It lacks the project's label, which would put it in the operator's cache. */
  public Secret secret(String operatorNamespace, String ownerUid, KeySecret original, String key) {
    Secret manifest =
        new SecretBuilder()
            .withMetadata(HostObjects.named(namespace, original.name()).build())
            .withData(SecretData.EMPTY.with(original.key(), key).encoded())
            .build();
    return new SecretBuilder()
        .withNewMetadata()
        .withNamespace(operatorNamespace)
        .withName(name())
        .addToLabels(labelsFor(namespace))
        .addToLabels(OWNER, ownerUid)
        .endMetadata()
        .withImmutable(true)
        .withData(
            SecretData.EMPTY.with(ENTRY, key).with("secret.json", Json.write(manifest)).encoded())
        .build();
  }
}
