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
 * Records which namespace first received each NATS login. The record is a Secret in the operator's
 * namespace and not in NATS, because the login can change anything in its own account.
 */
@Singleton
record NatsLogins(OperatorSecrets secrets) {
  private static final String COMPONENT = "nats-logins";
  private static final String SECRET = "kamaji-" + COMPONENT;

  boolean belongsToAnother(StoreAccess access, String namespace) {
    String entry = entryFor(access);
    SecretData owners = secrets.read(SECRET);
    return owners.has(entry) && !owners.text(entry).equals(namespace);
  }

  /** Records the namespace unless one is recorded, and returns whether the login is this one's. */
  boolean take(StoreAccess access, String namespace) {
    String entry = entryFor(access);
    return secrets
        .ensure(SECRET, COMPONENT, (stored, rotate) -> stored.withIfAbsent(entry, namespace))
        .text(entry)
        .equals(namespace);
  }

  /**
   * Identifies a login by its credentials and not by the server's address, of which there can be
   * many. A renewed certificate leaves the old one valid, so both count as the same login.
   */
  private static String entryFor(StoreAccess access) {
    List<String> credentials;
    if (access.login().isPresent()) {
      credentials =
          List.of("password", access.login().get().user(), access.login().get().password());
    } else if (access.clientName().isPresent()) {
      credentials = List.of("certificate", access.clientName().get(), authorityOf(access));
    } else {
      credentials = List.of("anonymous", access.endpoints().get(0).toString());
    }
    return Digests.sha256(Json.write(credentials));
  }

  private static String authorityOf(StoreAccess access) {
    return Keys.fingerprint(
        Pem.certificates(access.tls().orElseThrow().trusted()).get(0).getPublicKey());
  }
}
