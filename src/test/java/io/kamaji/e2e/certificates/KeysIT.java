package io.kamaji.e2e.certificates;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class KeysIT {
  /** Secret suffix to data key. */
  private static final Map<String, String> CERTIFICATES =
      Map.of(
          "ca", "ca.crt",
          "front-proxy-ca-certificate", "front-proxy-ca.crt",
          "api-server-certificate", "apiserver.crt",
          "api-server-kubelet-client-certificate", "apiserver-kubelet-client.crt",
          "front-proxy-client-certificate", "front-proxy-client.crt",
          "datastore-certificate", "server.crt");

  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();
  private static Tenant rsa;

  @BeforeAll
  static void createTenant() {
    rsa = namespace.tenant("rsa").with("pki: {keyAlgorithm: RSA-2048}").create().awaitReady();
  }

  @Test
  void aTenantCanChooseRsaThroughout() throws CertificateException {
    assertThat(publicKeys("rsa"))
        .allSatisfy(
            key ->
                assertThat(key)
                    .isInstanceOfSatisfying(
                        RSAPublicKey.class,
                        rsaKey -> assertThat(rsaKey.getModulus().bitLength()).isEqualTo(2048)));
    assertThat(rsa.inside().names("namespaces")).contains("namespace/kube-system");
  }

  @Test
  void theDefaultIsEcdsa() throws CertificateException {
    Tenant plain = namespace.tenant("plain").asleep().create();
    plain.awaitTrue("CertificatesReady");
    plain.awaitTrue("DataStoreReady");

    assertThat(publicKeys("plain")).hasOnlyElementsOfType(ECPublicKey.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rsa-ca", "rsa-sa-certificate"})
  void aLostKeyIsReportedNotReplacedAndCanBePutBack(String name) {
    Kubectl host = namespace.kubectl();
    Kubectl earlierAdmin = rsa.inside();
    Secret backup = host.get(Secret.class, "secret", name);
    List<String> pods = host.names("pods");

    host.run("delete", "secret", name);

    assertThat(rsa.awaitFalse("Ready", "KeyMissing")).contains(name);
    assertThat(host.names("secret", name)).isEmpty();

    // As from a backup that kept only the data: without labels, owner or checksum.
    host.create(
            new SecretBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withData(backup.getData())
                .build())
        .output();

    rsa.awaitReady();
    assertThat(host.get(Secret.class, "secret", name).getData().equals(backup.getData()))
        .as("the restored data is kept")
        .isTrue();
    assertThat(host.names("pods")).isEqualTo(pods);
    assertThat(earlierAdmin.names("namespaces")).contains("namespace/kube-system");
  }

  private static List<PublicKey> publicKeys(String tenant) throws CertificateException {
    List<PublicKey> keys = new ArrayList<>();
    for (Map.Entry<String, String> entry : CERTIFICATES.entrySet()) {
      String pem = namespace.kubectl().secretValue(tenant + "-" + entry.getKey(), entry.getValue());
      keys.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8)))
              .getPublicKey());
    }
    return keys;
  }
}
