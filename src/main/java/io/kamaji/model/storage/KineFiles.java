package io.kamaji.model.storage;

import io.kamaji.json.Json;
import io.kamaji.model.certificates.Authority;
import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The certificate Secret of a tenant on kine, which holds copies of the DataStore's TLS files. A
 * copy that differs only in formatting is not rewritten, because that would restart the pods.
 *
 * @param trusted the store's CA, if it uses TLS
 * @param chain the DataStore's client certificate first, or nothing if it has none
 * @param natsLogin present if the store is NATS
 */
public record KineFiles(
    HostPort endpoint,
    Optional<String> trusted,
    Optional<Credential> client,
    List<X509Certificate> chain,
    Optional<Login> natsLogin)
    implements SecretContent {
  public static final String NATS_CONTEXT = "nats.json";

  /** kine does not decode the login in a NATS URL, so one with other characters goes in a file. */
  private static final Pattern NEEDS_NO_ESCAPE = Pattern.compile("[A-Za-z0-9._~$&+;=-]*");

  /** Updates every entry except the client's certificate and key. */
  public SecretData exceptClient(SecretData stored) {
    SecretData data = stored.without(NATS_CONTEXT);
    if (trusted.isEmpty()) {
      data = data.without("ca.crt");
    } else if (!Authority.areSame(stored.text("ca.crt"), trusted.get())) {
      data = data.with("ca.crt", trusted.get());
    }

    Optional<Login> needingFile =
        natsLogin.filter(
            login -> !NEEDS_NO_ESCAPE.matcher(login.user() + login.password()).matches());
    return needingFile.isEmpty() ? data : data.with(NATS_CONTEXT, context(needingFile.get()));
  }

  @Override
  public SecretData next(SecretData stored, boolean rotate) {
    SecretData data = exceptClient(stored);
    if (client.isEmpty()) {
      return data.without("server.crt").without("server.key");
    }
    return hasClient(stored)
        ? data
        : data.with("server.crt", chain.stream().map(Pem::of).collect(Collectors.joining()))
            .with("server.key", client.get().keyPem());
  }

  /** Whether the Secret has the client's certificate and its key. */
  public boolean hasClient(SecretData stored) {
    try {
      Credential.parse(stored.text("server.crt"), stored.text("server.key"));
      return Pem.certificates(stored.text("server.crt")).equals(chain);
    } catch (InvalidPemException e) {
      return false;
    }
  }

  private String context(Login login) {
    return Json.object()
        .put("url", "nats://" + endpoint)
        .put("user", login.user())
        .put("password", login.password())
        .toString();
  }
}
