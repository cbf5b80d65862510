package io.kamaji.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.kamaji.pki.Pem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Works around two faults of the fabric8 client with a kubeconfig that authenticates by
 * certificate.
 */
public final class ClientKeys {
  private ClientKeys() {}

  public static void configure(Config config) {
    if (config.getClientKeyData() == null && config.getClientKeyFile() == null) {
      return;
    }
    nameAlgorithm(config);
    if (config.getOauthToken() == null
        && config.getAutoOAuthToken() == null
        && config.getAuthProvider() == null) {
      // Without a token provider, the client would read the kubeconfig again for every request.
      config.setOauthTokenProvider(() -> "");
    }
  }

  /** The client assumes that every PKCS#8 key is an RSA key. */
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
