package io.kamaji.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.kamaji.pki.Pem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The client takes every PKCS#8 key for an RSA one unless it is told otherwise. */
public final class ClientKeys {
  private ClientKeys() {}

  public static void nameAlgorithm(Config config) {
    if (config.getClientKeyData() == null && config.getClientKeyFile() == null) {
      return;
    }
    try (InputStream key =
        CertUtils.getInputStreamFromDataOrFile(
            config.getClientKeyData(), config.getClientKeyFile())) {
      config.setClientKeyAlgo(Pem.privateKey(new String(key.readAllBytes(), UTF_8)).getAlgorithm());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the client key that KUBECONFIG names", e);
    }
  }
}
