package io.kamaji.model.storage;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DriverCapabilities;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The Secrets that tie a tenant to its store. */
public final class StoreSecrets {
  public static final String CONNECTION = "DB_CONNECTION_STRING";
  public static final String SCHEMA = "DB_SCHEMA";
  public static final String USER = "DB_USER";
  public static final String PASSWORD = "DB_PASSWORD";
  public static final String TOKEN = "token";

  private StoreSecrets() {}

  /**
   * The tenant's schema and user. Recorded names win; otherwise each comes from the spec, from the
   * configuration Secret or from the tenant's UID, in that order.
   */
  public static StoreNames names(
      TenantStorageState state, SecretData config, DataStoreSpec.Kind driver) {
    Optional<StoreNames> recorded = state.recordedNames();
    if (recorded.isPresent()) {
      return recorded.get();
    }
    Optional<TenantSpec> spec = Optional.ofNullable(state.resource().getSpec());
    String uid = state.resource().getMetadata().getUid();
    String schema = choose(spec.map(TenantSpec::dataStoreSchema), config.text(SCHEMA), uid);
    Optional<String> user = spec.map(TenantSpec::dataStoreUsername);
    DriverCapabilities store = driver.capabilities();
    if (store.sharesLogin()) {
      // The Secret then names the DataStore's user, which is not the tenant's.
      return new StoreNames(schema, choose(user, "", schema));
    }
    return new StoreNames(
        schema,
        choose(user, config.text(USER), store.fitsUidAsUserName() ? uid : uid.replace("-", "")));
  }

  private static String choose(Optional<String> fromSpec, String fromSecret, String otherwise) {
    return fromSpec.flatMap(Text::given).or(() -> Text.given(fromSecret)).orElse(otherwise);
  }

  /** Whether Kamaji, and not this operator, wrote a tenant's Secrets for its store. */
  public static boolean areKamajis(Function<TenantSecret, SecretData> secrets) {
    if (secrets.apply(TenantSecret.DATASTORE_CONFIG).has(CONNECTION)) {
      // This operator stores a claim token before it points a tenant at kine.
      return !secrets.apply(TenantSecret.DATASTORE_CLAIM).has(TOKEN);
    }
    // Kamaji's client certificates for etcd name an organisation; this operator's name none.
    SecretData client = secrets.apply(TenantSecret.DATASTORE_CERTIFICATE);
    return Pem.certificatesOrNone(client.text("server.crt")).stream()
        .anyMatch(found -> found.getSubjectX500Principal().getName().contains("O=system:masters"));
  }

  /** The configuration Secret on etcd. It keeps a password only for a later migration to SQL. */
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

  /**
   * Only the password, which is stored before any database is given it. The schema and user are
   * stored later, because the store may still refuse them.
   */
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
   * The client certificate for etcd. etcd takes its common name as the user, so issue it only once
   * the tenant holds the claim.
   *
   * @param config the configuration Secret before a migration to etcd rewrites it. If it still
   *     points at kine, the stored key may be the DataStore's shared one, and is replaced.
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

  /** A private key for this tenant alone, with a certificate for this common name. */
  public static SecretContent clientKey(Leaves leaves, String commonName, Credential signer) {
    SecretContent leaf = leaves.certificate("server", Leaves.decadeClient(commonName), signer);
    return (stored, rotate) -> {
      SecretData data = leaf.next(stored, rotate);
      return Credential.commonNameOf(Pem.certificates(data.text("server.crt")).get(0))
              .equals(commonName)
          ? data
          : leaf.next(stored, /* rotate= */ true);
    };
  }

  /**
   * Whether the Secret holds a certificate that the store accepts for this user. Whoever has one
   * already has that user's rights.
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
