package io.kamaji.model.storage;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Digests;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Secret that holds a {@link KeyRing} and the API server's EncryptionConfiguration for it. That
 * file's entry is named by its hash, so that a container which restarts during a rollout still
 * reads the file that its pod started with.
 */
public record EncryptionSecret(SecretData data) {
  public static final String FLAG = "--encryption-provider-config";

  private static final String STATE = "state";
  private static final String FILE_PREFIX = "config-";

  public static final String FOLDER = "/etc/kamaji/encryption";
  public static final String FILE = "config.json";
  public static final String PATH = FOLDER + "/" + FILE;

  private record Configuration(String apiVersion, String kind, List<Encrypted> resources) {}

  private record Encrypted(List<String> resources, List<Provider> providers) {}

  private record Provider(@Nullable Secretbox secretbox, @Nullable Map<String, String> identity) {}

  private record Secretbox(List<KeyRing.Key> keys) {}

  /** Whether the tenant may have encrypted data, so that a missing key must never be replaced. */
  public static boolean isRecorded(TenantControlPlane tenant) {
    return Annotations.isTrue(tenant, Annotations.ENCRYPTED);
  }

  /** Sets the ring's goal from the spec. A spec that does not mention encryption keeps the goal. */
  public static SecretContent following(
      Tenant tenant, boolean isNew, Supplier<KeyRing.Key> newKey) {
    return (stored, rotate) -> {
      if (stored.encoded().isEmpty() && isRecorded(tenant.resource())) {
        throw new Blocked(
            "KeyMissing",
            "Secret "
                + TenantSecret.ENCRYPTION.nameFor(tenant.name())
                + " is missing or empty. It is never replaced, because the tenant's Secrets cannot"
                + " be read without it: restore it from a backup.");
      }
      EncryptionSecret secret = new EncryptionSecret(stored);
      KeyRing ring = secret.ring();
      boolean encrypts =
          tenant.spec().encrypts()
              || (!tenant.spec().forbidsEncryption() && !ring.goal().equals(KeyRing.PLAIN));
      if (!encrypts) {
        return secret.with(ring.aimingAtPlain());
      }
      if (isNew && stored.encoded().isEmpty()) {
        return secret.with(KeyRing.startingWith(newKey.get()));
      }
      return secret.with(
          rotate || ring.goal().equals(KeyRing.PLAIN) ? ring.aimingAt(newKey.get()) : ring);
    };
  }

  public KeyRing ring() {
    if (data.encoded().isEmpty()) {
      return KeyRing.NONE;
    }
    String message =
        "The entry \"state\" of the tenant's %s Secret is damaged: restore the Secret from a"
            + " backup.";
    return Yaml.read(data.text(STATE), KeyRing.class)
        .filter(KeyRing::isWhole)
        .orElseThrow(
            () ->
                new Blocked("KeyUnusable", message.formatted(TenantSecret.ENCRYPTION.component())));
  }

  /** The Secret with this ring. Earlier files stay, because pods may still mount them. */
  public SecretData with(KeyRing ring) {
    SecretData next = data.with(STATE, Json.write(ring));
    return file(ring).map(text -> next.with(nameOf(text), text)).orElse(next);
  }

  public SecretData withoutEarlierFiles() {
    SecretData next = data;
    for (String key : data.encoded().keySet()) {
      if (key.startsWith(FILE_PREFIX) && !entry().equals(Optional.of(key))) {
        next = next.without(key);
      }
    }
    return next;
  }

  /** The entry that pods mount; there is none without a key. */
  public Optional<String> entry() {
    return file(ring()).map(EncryptionSecret::nameOf);
  }

  /** The first provider writes. The identity provider stays, so plain values remain readable. */
  private static Optional<String> file(KeyRing ring) {
    if (ring.keys().isEmpty()) {
      return Optional.empty();
    }
    List<KeyRing.Key> writerFirst =
        Stream.concat(ring.writersKey().stream(), ring.keys().stream()).distinct().toList();
    Provider keys = new Provider(new Secretbox(writerFirst), null);
    Provider plain = new Provider(null, Map.of());
    List<Provider> providers =
        ring.writer().equals(KeyRing.PLAIN) ? List.of(plain, keys) : List.of(keys, plain);
    List<Encrypted> resources = List.of(new Encrypted(List.of("secrets"), providers));
    return Optional.of(
        Json.write(
            new Configuration("apiserver.config.k8s.io/v1", "EncryptionConfiguration", resources)));
  }

  private static String nameOf(String file) {
    return FILE_PREFIX + Digests.sha256(file).substring(0, 12) + ".json";
  }
}
