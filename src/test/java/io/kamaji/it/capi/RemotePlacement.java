package io.kamaji.it.capi;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;

/** A control plane's reference to another cluster, and the Secret that it names. */
public final class RemotePlacement {
  static final String KEY = "remote.conf";

  private RemotePlacement() {}

  public static String spec(String secret, String namespace) {
    return """
    {deployment: {externalClusterReference:
      {kubeconfigSecretName: %s, kubeconfigSecretKey: %s, deploymentNamespace: %s}}}
    """
        .formatted(secret, KEY, namespace);
  }

  public static SecretData access(HostPort server, Credential user) {
    return SecretData.EMPTY.with(KEY, Certificates.kubeconfig(server, ApiServer.CA, user));
  }
}
