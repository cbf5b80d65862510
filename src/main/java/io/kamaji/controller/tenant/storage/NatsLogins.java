package io.kamaji.controller.tenant.storage;

import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.json.Json;
import io.kamaji.pki.Digests;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Which namespace first had each NATS login. The record is a Secret of the operator's, because the
 * login can change anything in its own account.
 */
@Singleton
final class NatsLogins {
  private static final String COMPONENT = "nats-logins";
  private static final String SECRET = "kamaji-" + COMPONENT;

  private final OperatorSecrets secrets;

  NatsLogins(OperatorSecrets secrets) {
    this.secrets = secrets;
  }

  boolean isAnothers(StoreAccess access, String namespace) {
    String entry = entryFor(access);
    return secrets
        .find(SECRET)
        .map(SecretData::of)
        .filter(record -> record.has(entry) && !record.text(entry).equals(namespace))
        .isPresent();
  }

  /** Records the namespace unless one is recorded, and says whether the login is its own. */
  boolean take(StoreAccess access, String namespace) {
    String entry = entryFor(access);
    return secrets
        .ensure(SECRET, COMPONENT, (stored, rotate) -> stored.withIfAbsent(entry, namespace))
        .text(entry)
        .equals(namespace);
  }

  /**
   * By what signs in and not by where, since a server has many names. A renewed certificate leaves
   * the old one valid, so it counts as the same login.
   */
  private static String entryFor(StoreAccess access) {
    List<String> identity =
        access
            .login()
            .map(login -> List.of("password", login.user(), login.password()))
            .or(
                () ->
                    access
                        .clientName()
                        .map(name -> List.of("certificate", name, authorityOf(access))))
            .orElseGet(() -> List.of("anonymous", access.endpoints().get(0).toString()));
    return Digests.sha256(Json.write(identity));
  }

  private static String authorityOf(StoreAccess access) {
    return Keys.fingerprint(
        Pem.certificates(access.tls().orElseThrow().trusted()).get(0).getPublicKey());
  }
}
