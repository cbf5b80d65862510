package io.kamaji.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.kamaji.pki.Pem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** What the client must be told of a kubeconfig that logs in with a certificate. */
public final class ClientKeys {
  private ClientKeys() {}

  public static void explain(Config config) {
    if (config.getClientKeyData() == null && config.getClientKeyFile() == null) {
      return;
    }
    nameAlgorithm(config);
    if (config.getOauthToken() == null
        && config.getAutoOAuthToken() == null
        && config.getAuthProvider() == null) {
      // Until it finds a token, it would read the kubeconfig again for every request.
      config.setOauthTokenProvider(() -> "");
    }
  }

  /** It takes every PKCS#8 key for an RSA one. */
  private static void nameAlgorithm(Config config) {
    try (InputStream key =
        CertUtils.getInputStreamFromDataOrFile(
            config.getClientKeyData(), config.getClientKeyFile())) {
      config.setClientKeyAlgo(Pem.privateKey(new String(key.readAllBytes(), UTF_8)).getAlgorithm());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the client key that KUBECONFIG names", e);
    }
  }
}
