package io.kamaji.datastore.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreSpec.Content;
import io.kamaji.api.datastore.DataStoreSpec.SecretKeyReference;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.SecretData;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a DataStore's spec refers to, or throws {@link InvalidDataStoreException}. */
record AccessReader(Function<WatchedSecrets.Name, Optional<SecretData>> secrets) {
  private static final String TLS = "spec.tlsConfig.";
  private static final String BASIC_AUTH = "spec.basicAuth.";

  StoreAccess read(@Nullable DataStoreSpec spec) {
    if (spec == null) {
      throw new InvalidDataStoreException("SpecMissing", "spec", "is missing");
    }
    List<HostPort> endpoints = spec.endpoints().stream().map(AccessReader::endpoint).toList();
    boolean byCertificate = spec.driver().capabilities().authenticatesByCertificate();
    StoreAccess access =
        new StoreAccess(
            spec.driver(),
            endpoints,
            byCertificate
                ? Optional.empty()
                : Optional.ofNullable(spec.basicAuth()).map(this::login),
            Optional.ofNullable(spec.tlsConfig()).map(tls -> tls(tls, byCertificate)));
    if (byCertificate && access.client().isEmpty()) {
      throw invalid(TLS + "clientCertificate", "etcd needs one");
    }
    return access;
  }

  /** The Secrets that the DataStore refers to. */
  static Stream<WatchedSecrets.Name> references(DataStore store) {
    return Json.tree(store).findValues("secretReference").stream().map(WatchedSecrets.Name::in);
  }

  private static HostPort endpoint(String text) {
    String form = "each must be HOST:PORT, with no scheme and IPv6 in brackets";
    return HostPort.parse(text)
        .orElseThrow(
            () ->
                new InvalidDataStoreException("EndpointValidationFailed", "spec.endpoints", form));
  }

  private Login login(DataStoreSpec.BasicAuth auth) {
    return new Login(
        line(BASIC_AUTH + "username", auth.username()),
        line(BASIC_AUTH + "password", auth.password()));
  }

  private StoreAccess.Tls tls(DataStoreSpec.TlsConfig tls, boolean needsSigner) {
    String field = TLS + "certificateAuthority";
    String trusted = text(field + ".certificate", tls.certificateAuthority().certificate());
    parsed(field + ".certificate", () -> Pem.certificates(trusted));
    Optional<Credential> signer;
    try {
      signer = Optional.of(signer(field, trusted, tls.certificateAuthority().privateKey()));
    } catch (InvalidDataStoreException e) {
      // The other drivers work without it, and an SQL store that needs it says so in a condition.
      if (needsSigner) {
        throw e;
      }
      signer = Optional.empty();
    }
    return new StoreAccess.Tls(
        trusted,
        signer,
        Optional.ofNullable(tls.clientCertificate()).map(this::client),
        tls.sslMode() == DataStoreSpec.SslMode.VERIFY_CA);
  }

  private Credential signer(String field, String trusted, @Nullable Content privateKey) {
    String key = text(field + ".privateKey", privateKey);
    Credential signer = parsed(field, () -> Credential.parse(trusted, key));
    if (!signer.isAuthority()) {
      throw invalid(field + ".certificate", "is not a CA certificate");
    }
    return signer;
  }

  private StoreAccess.Client client(DataStoreSpec.ClientCertificate client) {
    String field = TLS + "clientCertificate";
    String chain = text(field + ".certificate", client.certificate());
    String key = text(field + ".privateKey", client.privateKey());
    return new StoreAccess.Client(parsed(field, () -> Credential.parse(chain, key)), chain);
  }

  private static <T> T parsed(String field, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (InvalidPemException e) {
      throw invalid(field, String.valueOf(e.getMessage()));
    }
  }

  /** The content without the final line break that {@code echo} and editors add. */
  private String line(String field, Content content) {
    return text(field, content).replaceFirst("\\r?\\n\\z", "");
  }

  private String text(String field, @Nullable Content content) {
    String inline = content == null ? "" : requireNonNullElse(content.content(), "");
    if (!inline.isEmpty()) {
      return new String(Base64.getMimeDecoder().decode(inline), UTF_8);
    }
    SecretKeyReference reference = content == null ? null : content.secretReference();
    if (reference == null) {
      throw invalid(field, "needs content or a secretReference");
    }
    WatchedSecrets.Name name =
        new WatchedSecrets.Name(
            requireNonNullElse(reference.namespace(), ""),
            requireNonNullElse(reference.name(), ""));
    if (!Stream.of(name.namespace(), name.name())
        .allMatch(part -> part.matches("[a-z0-9][a-z0-9.-]*"))) {
      throw invalid(field + ".secretReference", "needs the namespace and the name of a Secret");
    }
    String secret = "Secret " + name.namespace() + "/" + name.name();
    SecretData data =
        secrets.apply(name).orElseThrow(() -> invalid(field, secret + " does not exist"));
    if (!data.has(reference.keyPath())) {
      throw invalid(field, secret + " has no key \"" + reference.keyPath() + "\"");
    }
    return data.text(reference.keyPath());
  }

  private static InvalidDataStoreException invalid(String field, String cause) {
    return new InvalidDataStoreException(
        field.startsWith(TLS) ? "TLSConfigurationValidationFailed" : "BasicAuthValidationFailed",
        field,
        cause);
  }
}
