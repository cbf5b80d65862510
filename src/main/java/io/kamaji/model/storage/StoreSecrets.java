package io.kamaji.model.storage;

import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** The Secrets that tie a tenant to its store. */
public final class StoreSecrets {
  public static final String CONNECTION = "DB_CONNECTION_STRING";
  public static final String SCHEMA = "DB_SCHEMA";
  public static final String USER = "DB_USER";
  public static final String PASSWORD = "DB_PASSWORD";
  public static final String TOKEN = "token";

  private StoreSecrets() {}

  /** etcd needs no password, but one is kept for a move to a store that does. */
  public static SecretContent config(StoreNames names, Supplier<String> passwords) {
    return (stored, rotate) ->
        password(passwords)
            .next(stored, rotate)
            .with(CONNECTION, "")
            .with(SCHEMA, names.schema())
            .with(USER, names.user());
  }

  public static SecretContent kineConfig(String schema, HostPort endpoint, Login login) {
    return (stored, rotate) ->
        stored
            .with(CONNECTION, endpoint.toString())
            .with(SCHEMA, schema)
            .with(USER, login.user())
            .with(PASSWORD, login.password());
  }

  /** Stored before a database hears of it. The names wait, as the store may yet refuse them. */
  public static SecretContent password(Supplier<String> passwords) {
    return (stored, rotate) ->
        rotate || !stored.has(PASSWORD) ? stored.with(PASSWORD, passwords.get()) : stored;
  }

  public static Login login(SecretData config) {
    return new Login(config.text(USER), config.text(PASSWORD));
  }

  /** The token that proves, after a restore, that the tenant is the one that made the claim. */
  public static SecretContent claim(Supplier<String> tokens) {
    return (stored, rotate) -> stored.withIfAbsent(TOKEN, tokens.get());
  }

  /**
   * etcd takes the common name as the user, so this is issued only once the claim is won.
   *
   * @param config as it is before a move to etcd rewrites it; kine's key is shared, and never kept
   */
  public static SecretContent certificate(
      Leaves leaves, StoreNames names, Authority storeCa, SecretData config) {
    SecretContent leaf = clientKey(leaves, names.user(), storeCa.signer());
    return (stored, rotate) -> {
      SecretData data = leaf.next(stored, rotate || config.has(CONNECTION));
      data = data.without(KineFiles.NATS_CONTEXT);
      return storeCa.isCopiedIn(data.text("ca.crt")) ? data : data.with("ca.crt", storeCa.bundle());
    };
  }

  /** A key of the tenant's own, with a certificate of this name. */
  public static SecretContent clientKey(Leaves leaves, String commonName, Credential signer) {
    SecretContent leaf =
        leaves.certificate(
            "server",
            new Profile(commonName, List.of(), Profile.Usage.CLIENT, List.of(), Profile.DECADE),
            signer);
    return (stored, rotate) -> {
      SecretData data = leaf.next(stored, rotate);
      return Credential.commonNameOf(Pem.certificates(data.text("server.crt")).get(0))
              .equals(commonName)
          ? data
          : leaf.next(stored, /* rotate= */ true);
    };
  }

  /**
   * Whoever holds a certificate that the store accepts for a user has that user's rights already.
   */
  public static boolean opens(
      SecretData certificate, StoreNames names, Credential storeCa, Instant now) {
    return new Renewal(now, Duration.ZERO)
        .keep(
            certificate.text("server.crt"),
            certificate.text("server.key"),
            Profile.client(names.user()),
            storeCa)
        .filter(found -> found.commonName().equals(names.user()))
        .isPresent();
  }
}
