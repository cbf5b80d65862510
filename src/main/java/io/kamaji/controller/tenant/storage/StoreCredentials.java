package io.kamaji.controller.tenant.storage;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.controller.tenant.pass.SecretChangedException;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.step.CertificateStep;
import io.kamaji.datastore.ClientKeyChoice;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.storage.KineFiles;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.Login;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The Secrets with which a tenant signs in to its store, whatever the driver. */
@Singleton
record StoreCredentials(TenantSecrets secrets, CertificateStep certificates, Clock clock) {
  SecretData config(Tenant tenant) {
    return secrets.read(tenant, TenantSecret.DATASTORE_CONFIG);
  }

  /** Re-creates a deleted configuration Secret with the same password, which running pods use. */
  void replaceDeletedConfig(Tenant tenant) {
    secrets.replaceIfDeleted(tenant, TenantSecret.DATASTORE_CONFIG);
  }

  /**
   * The token that proves the tenant's claim. Only a new tenant is given one here: a restored
   * tenant may still be waiting for its own Secret, which a new one would displace.
   */
  SecretData token(Tenant tenant) {
    return tenant.storageState().recordedNames().isEmpty()
        ? ensureToken(tenant)
        : secrets.read(tenant, TenantSecret.DATASTORE_CLAIM);
  }

  /**
   * The password to set in the store, or "" if the driver uses none. It is written to its Secret
   * first, so that a crash cannot lose it.
   */
  String password(Tenant tenant, DataStoreSpec.Kind driver) {
    if (!driver.capabilities().authenticatesByPassword()) {
      return "";
    }
    if (tenant.storageState().provisionedNames().isEmpty()
        && !token(tenant).has(StoreSecrets.TOKEN)) {
      throw new Blocked(
          "SecretMissing",
          "This tenant comes from a backup. Waiting for Secret %s, which shows that the data is its own."
              .formatted(TenantSecret.DATASTORE_CLAIM.nameFor(tenant.name())));
    }
    return secrets
        .ensure(
            tenant,
            TenantSecret.DATASTORE_CONFIG,
            StoreSecrets.password(StoreCredentials::newPassword))
        .text(StoreSecrets.PASSWORD);
  }

  /**
   * Whether the tenant's Secrets already give access to this schema, so that claiming it gives
   * their holder nothing new. Only the store can check a password, so for SQL this says only that
   * there is one to try.
   */
  boolean mayOpen(Tenant tenant, StoreNames names, StoreAccess access) {
    SecretData certificate = secrets.read(tenant, TenantSecret.DATASTORE_CERTIFICATE);
    SecretData config = config(tenant);
    return switch (access.capabilities().authentication()) {
      case CERTIFICATE -> StoreSecrets.opens(certificate, names, access.signer(), clock.instant());
      case PASSWORD -> config.has(StoreSecrets.CONNECTION);
      case SHARED_LOGIN ->
          access
              .login()
              .map(StoreSecrets.login(config)::equals)
              .orElseGet(() -> files(access, Login.NONE).hasClient(certificate));
    };
  }

  /**
   * Writes the certificate before the configuration, because the old configuration is what tells
   * which store the old certificate was for.
   */
  Map<TenantSecret, SecretData> ensure(
      Tenant tenant, StoreNames names, StoreAccess access, Login login, ClientKeyChoice key) {
    ensureToken(tenant);
    boolean direct = !access.capabilities().usesKine();
    SecretData certificate =
        secrets.ensure(
            tenant,
            TenantSecret.DATASTORE_CERTIFICATE,
            direct
                ? StoreSecrets.certificate(
                    certificates.leaves(tenant, TenantSecret.DATASTORE_CERTIFICATE),
                    names,
                    new Authority(access.signer(), access.tls().orElseThrow().trusted()),
                    config(tenant))
                : kineFiles(tenant, access, login, key));
    SecretContent wanted =
        direct
            ? StoreSecrets.config(names, StoreCredentials::newPassword)
            : StoreSecrets.kineConfig(names.schema(), access.endpoints().get(0), login);
    SecretData config =
        secrets.ensure(
            tenant,
            TenantSecret.DATASTORE_CONFIG,
            (stored, rotate) -> {
              // The password was edited after this pass set it in the database. The next pass sets
              // the new one.
              if (access.capabilities().authenticatesByPassword()
                  && (rotate || !stored.text(StoreSecrets.PASSWORD).equals(login.password()))) {
                throw new SecretChangedException();
              }
              return wanted.next(stored, rotate);
            });
    return Map.of(
        TenantSecret.DATASTORE_CONFIG, config, TenantSecret.DATASTORE_CERTIFICATE, certificate);
  }

  /** The Secrets of a provisioned tenant, unless one is missing or is for another kind of store. */
  Optional<Map<TenantSecret, SecretData>> existing(Tenant tenant, StoreAccess access) {
    SecretData config = config(tenant);
    SecretData certificate = secrets.read(tenant, TenantSecret.DATASTORE_CERTIFICATE);
    boolean usable =
        !access.capabilities().usesKine()
            ? !config.has(StoreSecrets.CONNECTION) && certificate.has("server.key")
            : config.has(StoreSecrets.CONNECTION)
                && (access.tls().isEmpty() || certificate.has("ca.crt"));
    if (!usable
        || !config.has(StoreSecrets.SCHEMA)
        || tenant.storageState().provisionedNames().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Map.of(
            TenantSecret.DATASTORE_CONFIG,
            config,
            TenantSecret.DATASTORE_CERTIFICATE,
            certificate));
  }

  /** Whether the tenant has a client key for this store, not for one that a migration has left. */
  boolean hasClientKeyFor(Tenant tenant, StoreAccess access) {
    return pointAt(tenant, access)
        && secrets.read(tenant, TenantSecret.DATASTORE_CERTIFICATE).has("server.key");
  }

  /** Whether kine would dial this store, and not the one that a migration has just left. */
  boolean pointAt(Tenant tenant, StoreAccess access) {
    return config(tenant)
        .text(StoreSecrets.CONNECTION)
        .equals(access.endpoints().get(0).toString());
  }

  private SecretData ensureToken(Tenant tenant) {
    return secrets.ensure(
        tenant, TenantSecret.DATASTORE_CLAIM, StoreSecrets.claim(StoreCredentials::random));
  }

  private SecretContent kineFiles(
      Tenant tenant, StoreAccess access, Login login, ClientKeyChoice key) {
    KineFiles copies = files(access, login);
    return (stored, rotate) ->
        switch (key) {
          case SHARED -> copies.next(stored, rotate);
          // No safe key can be issued. A tenant that has one keeps it, and so keeps working.
          case NONE -> copies.exceptClient(stored);
          case OWN ->
              !rotate && tenant.adoption().keepsKamajisDefaults() && copies.hasClient(stored)
                  ? copies.exceptClient(stored)
                  : StoreSecrets.clientKey(
                          certificates.leaves(tenant, TenantSecret.DATASTORE_CERTIFICATE),
                          ClientKeyChoice.COMMON_NAME,
                          access.signer())
                      .next(copies.exceptClient(stored), rotate);
        };
  }

  private static KineFiles files(StoreAccess access, Login login) {
    return new KineFiles(
        access.endpoints().get(0),
        access.tls().map(StoreAccess.Tls::trusted),
        access.client().map(StoreAccess.Client::credential),
        access.client().map(StoreAccess.Client::certificates).orElse(List.of()),
        access.capabilities().sharesLogin() ? Optional.of(login) : Optional.empty());
  }

  /** The prefix has every class of character that MySQL's validate_password may require. */
  private static String newPassword() {
    return "KMJ-kmj-839-" + random();
  }

  private static String random() {
    return UUID.randomUUID().toString();
  }
}
