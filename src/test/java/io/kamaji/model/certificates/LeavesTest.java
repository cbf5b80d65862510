package io.kamaji.model.certificates;

import static io.kamaji.model.Manifests.ENDPOINT;
import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.zjsonpatch.JsonPatch;
import io.kamaji.json.Yaml;
import io.kamaji.model.Manifests;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LeavesTest {
  private final Leaves leaves =
      new Leaves(TestKeys.issuer(NOW), new Renewal(NOW, Duration.ofDays(1)));
  private final Authority ca = authority("kubernetes");
  private final Authority frontProxy = authority("front-proxy-ca");
  private final Map<TenantSecret, SecretData> issued = next(Map.of(), ENDPOINT, ca);

  private static Authority authority(String name) {
    Credential signer = TestKeys.issuer(NOW).authority(name);
    return new Authority(signer, signer.certificatePem());
  }

  private Map<TenantSecret, SecretData> next(
      Map<TenantSecret, SecretData> stored, Endpoint endpoint, Authority signer) {
    return leaves.of(Manifests.tenant(), endpoint, signer, frontProxy).entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey,
                entry ->
                    entry
                        .getValue()
                        .next(stored.getOrDefault(entry.getKey(), SecretData.EMPTY), false)));
  }

  private List<TenantSecret> changedBy(Endpoint endpoint, Authority signer) {
    return next(issued, endpoint, signer).entrySet().stream()
        .filter(entry -> !entry.getValue().equals(issued.get(entry.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          API_SERVER | apiserver.crt | CN=kube-apiserver | CN=kubernetes | 1 |
          KUBELET_CLIENT | apiserver-kubelet-client.crt | CN=kube-apiserver-kubelet-client | CN=kubernetes | 2 |
          FRONT_PROXY_CLIENT | front-proxy-client.crt | CN=front-proxy-client | CN=front-proxy-ca | 2 |
          ADMIN_KUBECONFIG | admin.conf | CN=kubernetes-admin,O=kubeadm:cluster-admins | CN=kubernetes | 2 | https://192.0.2.1:6443
          ADMIN_KUBECONFIG | admin.svc | CN=kubernetes-admin,O=kubeadm:cluster-admins | CN=kubernetes | 2 | https://alpha.team.svc:6443
          ADMIN_KUBECONFIG | super-admin.conf | CN=kubernetes-super-admin,O=system:masters | CN=kubernetes | 2 | https://192.0.2.1:6443
          ADMIN_KUBECONFIG | super-admin.svc | CN=kubernetes-super-admin,O=system:masters | CN=kubernetes | 2 | https://alpha.team.svc:6443
          CONTROLLER_MANAGER_KUBECONFIG | controller-manager.conf | CN=system:kube-controller-manager | CN=kubernetes | 2 | https://127.0.0.1:6443
          SCHEDULER_KUBECONFIG | scheduler.conf | CN=system:kube-scheduler | CN=kubernetes | 2 | https://127.0.0.1:6443
          """)
  void eachLeafIsAsKubeadmWouldIssueIt(
      TenantSecret secret, String key, String subject, String issuer, int usage, String server)
      throws CertificateException {
    String text = issued.get(secret).text(key);
    if (server != null) {
      Kubeconfig kubeconfig = Kubeconfig.parse(text).orElseThrow();
      assertThat(kubeconfig.server()).isEqualTo(server);
      assertThat(kubeconfig.authority()).isEqualTo(ca.bundle());
      text = kubeconfig.certificate();
    }
    X509Certificate certificate = Pem.certificates(text).get(0);

    assertThat(certificate.getSubjectX500Principal().getName()).isEqualTo(subject);
    assertThat(certificate.getIssuerX500Principal().getName()).isEqualTo(issuer);
    assertThat(certificate.getExtendedKeyUsage()).containsExactly("1.3.6.1.5.5.7.3." + usage);
    assertThat(secret.certificateFormat().orElseThrow().expiry(issued.get(secret)))
        .contains(NOW.plus(Duration.ofDays(365)));
  }

  @Test
  void theApiServerIsValidUnderEveryNameItIsDialledBy() throws CertificateException {
    assertThat(
            Pem.certificates(issued.get(TenantSecret.API_SERVER).text("apiserver.crt"))
                .get(0)
                .getSubjectAlternativeNames()
                .stream()
                .map(name -> name.get(1).toString()))
        .containsExactlyInAnyOrder(
            "127.0.0.1",
            "localhost",
            "alpha",
            "alpha.team.svc",
            "alpha.team.svc.cluster.local",
            "192.0.2.1",
            "10.96.0.1",
            "kubernetes",
            "kubernetes.default",
            "kubernetes.default.svc",
            "kubernetes.default.svc.cluster.local");
  }

  @Test
  void onlyWhatDependsOnAChangeIsIssuedAgain() {
    HostPort moved = new HostPort("2001:db8::1", 6443);

    assertThat(changedBy(ENDPOINT, ca)).isEmpty();
    assertThat(changedBy(new Endpoint(moved, moved, moved), ca))
        .containsExactlyInAnyOrder(TenantSecret.API_SERVER, TenantSecret.ADMIN_KUBECONFIG);
    assertThat(changedBy(ENDPOINT, authority("kubernetes")))
        .hasSize(5)
        .doesNotContain(TenantSecret.FRONT_PROXY_CLIENT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: add, path: /users/-, value: {name: other, user: {exec: {command: /bin/true}}}}",
        "{op: add, path: /users/0/user/exec, value: {command: /bin/true}}",
        "{op: add, path: /users/0/user/tokenFile, value: /etc/hostname}",
        "{op: add, path: /clusters/-, value: {name: other, cluster: {server:"
            + " 'https://192.0.2.9'}}}",
        "{op: add, path: /clusters/0/cluster/proxy-url, value: 'http://192.0.2.9'}"
      })
  void aKubeconfigThatWouldRunReadOrDialAnythingElseIsIssuedAgain(String operation) {
    TenantSecret secret = TenantSecret.SCHEDULER_KUBECONFIG;
    JsonNode kubeconfig =
        Yaml.read(issued.get(secret).text("scheduler.conf"), JsonNode.class).orElseThrow();
    JsonNode patch = Yaml.read("[" + operation + "]", JsonNode.class).orElseThrow();
    SecretData edited =
        issued.get(secret).with("scheduler.conf", Yaml.write(JsonPatch.apply(patch, kubeconfig)));

    assertThat(next(Map.of(secret, edited), ENDPOINT, ca).get(secret).text("scheduler.conf"))
        .doesNotContain("/bin/true", "/etc/hostname", "192.0.2.9");
  }

  @Test
  void aChecksumVouchesOnlyForTheSameContentUnderTheSameCa() {
    Profile profile = Profile.client("user");
    SecretData stored =
        leaves.certificate("tls", profile, ca.signer()).next(SecretData.EMPTY, false);
    Leaves vouching = new Leaves(leaves.issuer(), leaves.renewal(), Optional.of(stored.checksum()));
    SecretContent content = vouching.certificate("tls", profile, ca.signer());
    SecretData edited = stored.with("tls.key", ca.signer().keyPem());
    Credential namesake = authority("kubernetes").signer();

    assertThat(content.next(stored, false)).isEqualTo(stored);
    assertThat(content.next(stored, true)).isNotEqualTo(stored);
    assertThat(content.next(edited, false).text("tls.key")).isNotEqualTo(edited.text("tls.key"));
    assertThat(vouching.certificate("tls", profile, namesake).next(stored, false))
        .isNotEqualTo(stored);
  }

  @Test
  void theStoreCertificateNamesTheUserAndNothingElse() {
    SecretData other =
        StoreSecrets.certificate(leaves, new StoreNames("s", "other"), ca, SecretData.EMPTY)
            .next(SecretData.EMPTY, false);

    SecretData ours =
        StoreSecrets.certificate(leaves, new StoreNames("s", "u"), ca, SecretData.EMPTY)
            .next(other, false);

    assertThat(
            Authority.of(ours, "server").signer().certificate().getSubjectX500Principal().getName())
        .isEqualTo("CN=u");
    assertThat(ours.encoded()).containsOnlyKeys("ca.crt", "server.crt", "server.key");
  }
}
