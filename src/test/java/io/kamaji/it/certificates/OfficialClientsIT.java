package io.kamaji.it.certificates;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.AuthenticationV1Api;
import io.kubernetes.client.openapi.models.V1SelfSubjectReview;
import io.kubernetes.client.util.Config;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Our kubeconfigs, in the hands of Kubernetes' own Java and Python clients. */
class OfficialClientsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withClusterApi();

  private static final String PYTHON =
      """
      import sys
      from kubernetes import client, config
      for file in sys.argv[1:]:
          api = client.AuthenticationV1Api(config.new_client_from_config(file))
          print(api.create_self_subject_review({}).status.user_info.username)
      """;

  /** An entry of a Secret, and whom it signs in. */
  private record Stored(String secret, String entry, String user) {
    String text() {
      return SANDBOX.secret(secret).text(entry);
    }
  }

  private static TestTenant tenant;
  private static TenantApiServer api;
  private static List<Stored> kubeconfigs;

  @BeforeAll
  static void startATenant() {
    TestControlPlane controlPlane =
        TestControlPlane.in(SANDBOX)
            .create(
                "{network: {serviceAddress: " + TestHost.LOOPBACK + "}}",
                "{clusterNetwork: {apiServerPort: " + TestHost.freeAddress().port() + "}}");
    tenant = controlPlane.tenant();
    tenant.awaitSettled();
    TestGenerator generator =
        TestGenerator.create(TestHost.uniqueName("gen"), "{controlPlaneEndpointFrom: admin.conf}");
    generator.select(tenant);
    generator.awaitCounts(1, 1);
    String admin = tenant.name() + "-admin-kubeconfig";
    kubeconfigs =
        List.of(
            new Stored(admin, "admin.conf", "kubernetes-admin"),
            new Stored(admin, "super-admin.conf", "kubernetes-super-admin"),
            new Stored(generator.secretName(tenant), "value", "ann"),
            new Stored(controlPlane.cluster() + "-kubeconfig", "value", "kubernetes-admin"));
    eventually(() -> kubeconfigs.forEach(Stored::text));
    api = new TenantApiServer(tenant, Etcd.shared(Etcd.CURRENT));
  }

  @AfterAll
  static void stop() {
    TestGenerator.deleteAll();
    api.close();
  }

  @Test
  void theJavaClientSignsIn() {
    kubeconfigs.forEach(stored -> assertThat(userInJava(stored.text())).isEqualTo(stored.user()));
  }

  @Test
  void thePythonClientSignsIn() {
    List<String> command =
        Stream.concat(
                Stream.of(TestHost.tool("python-kubernetes"), "-c", PYTHON),
                kubeconfigs.stream().map(stored -> TestHost.file(stored.text()).toString()))
            .toList();

    assertThat(CommandResult.of(command, "").text().lines())
        .containsExactlyElementsOf(kubeconfigs.stream().map(Stored::user).toList());
  }

  @Test
  @Tag("slow")
  void storedKeysGetTheirPublicHalfWithNoNewCertificateAndNoRollout() {
    List<String> whole = kubeconfigs.stream().map(Stored::text).toList();
    JsonNode pods = SANDBOX.deployments.get(tenant.name()).path("spec");

    SANDBOX.restartOperator(
        () -> kubeconfigs.forEach(OfficialClientsIT::dropPublicHalf), "--leader-elect=false");

    eventually(() -> assertThat(kubeconfigs.stream().map(Stored::text)).isEqualTo(whole));
    SANDBOX.awaitEarlierPasses();
    assertThat(SANDBOX.deployments.get(tenant.name()).path("spec")).isEqualTo(pods);
  }

  private static void dropPublicHalf(Stored stored) {
    String key = Kubeconfig.parse(stored.text()).orElseThrow().key();
    String older = stored.text().replace(base64(key), base64(TestKeys.withoutPublicHalf(key)));
    assertThat(older).isNotEqualTo(stored.text());
    SANDBOX.secrets.patch(
        stored.secret(), Manifests.dataPatch(SecretData.EMPTY.with(stored.entry(), older)));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String userInJava(String kubeconfig) {
    return TestHost.unchecked(
        () -> {
          ApiClient client = Config.fromConfig(TestHost.file(kubeconfig).toString());
          return new AuthenticationV1Api(client)
              .createSelfSubjectReview(new V1SelfSubjectReview())
              .execute()
              .getStatus()
              .getUserInfo()
              .getUsername();
        });
  }
}
