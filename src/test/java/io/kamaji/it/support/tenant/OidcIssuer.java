package io.kamaji.it.support.tenant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.pki.TestKeys;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import org.bouncycastle.util.BigIntegers;

/** Publishes one key as an OIDC provider does, and signs tokens with it. */
public final class OidcIssuer implements AutoCloseable {
  private final Credential ca = Certificates.issuer().authority("issuer");
  private final HttpsServer server;
  private final String url;

  public OidcIssuer(String host) throws IOException {
    server = HttpsServer.create(new InetSocketAddress(host, 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(Certificates.serving(Certificates.server(ca, host))));
    url = "https://" + host + ":" + server.getAddress().getPort();
    RSAPublicKey key = (RSAPublicKey) TestKeys.RSA.getPublic();
    publish(
        "/.well-known/openid-configuration",
        "{issuer: '%s', jwks_uri: '%1$s/keys', id_token_signing_alg_values_supported: [RS256]}"
            .formatted(url));
    publish(
        "/keys",
        "{keys: [{kty: RSA, alg: RS256, use: sig, n: '%s', e: '%s'}]}"
            .formatted(
                encode(BigIntegers.asUnsignedByteArray(key.getModulus())),
                encode(BigIntegers.asUnsignedByteArray(key.getPublicExponent()))));
    server.start();
  }

  public String url() {
    return url;
  }

  public String authority() {
    return ca.certificatePem();
  }

  /** The claims are YAML. */
  public String token(String claims) throws GeneralSecurityException {
    String payload =
        Manifests.merged(
                Json.object().put("iss", url).put("exp", Instant.now().getEpochSecond() + 3600),
                claims)
            .toString();
    String signed =
        encode("{\"alg\":\"RS256\"}".getBytes(UTF_8)) + "." + encode(payload.getBytes(UTF_8));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(TestKeys.RSA.getPrivate());
    signature.update(signed.getBytes(UTF_8));
    return signed + "." + encode(signature.sign());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void publish(String path, String yaml) {
    byte[] body = Manifests.yaml(yaml).toString().getBytes(UTF_8);
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
