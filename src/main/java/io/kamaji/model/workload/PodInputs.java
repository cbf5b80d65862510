package io.kamaji.model.workload;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.certificates.ServiceAccountRotation;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;

/**
 * What the earlier steps of a pass contribute to the pods.
 *
 * @param advertiseAddress an IP address, or the name of a load balancer that has none
 */
public record PodInputs(
    String advertiseAddress, StoreWiring store, Map<TenantSecret, SecretData> secrets) {

  /** Inputs for rendering only the shape of the pods, with no addresses or Secrets. */
  public static PodInputs blank(DataStoreSpec.Kind driver) {
    return new PodInputs(
        "", new StoreWiring("", driver, List.of(), "", List.of(), Kine.DEFAULT_IMAGE), Map.of());
  }

  /** The entry of the CA's Secret that holds the signing certificate alone. */
  public String signingCertificate() {
    return secret(TenantSecret.CA).has(RootKeys.SIGNER) ? RootKeys.SIGNER : "ca.crt";
  }

  EncryptionSecret encryption() {
    return new EncryptionSecret(secret(TenantSecret.ENCRYPTION));
  }

  public SecretData secret(TenantSecret secret) {
    SecretData data = secrets.getOrDefault(secret, SecretData.EMPTY);
    return secret == TenantSecret.SERVICE_ACCOUNT
        ? new ServiceAccountRotation(data).forPods()
        : data;
  }
}
