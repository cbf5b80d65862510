package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The operator's own webhooks and finalizers do not stand in the way of its work. */
class OwnWritesIT {
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator("--usage-scan-interval=1s");

  private static final String DEFAULT = "/api/v1/namespaces/default/";
  private static final String ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
  private static final String SIGNING_REQUESTS =
      "/apis/certificates.k8s.io/v1/certificatesigningrequests";

  @Test
  void keysChangeInATenantThatBlocksUpdatesAndIsPastItsQuota() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                TestHost.uniqueName("limited"), "{" + TenantApiServer.networkProfile() + "}"));
    tenant.awaitSettled();
    try (TenantApiServer api = new TenantApiServer(tenant, Etcd.shared(Etcd.CURRENT))) {
      eventually(() -> api.http.get("/api/v1/namespaces/default").accepted());
      new Resources(api.http, DEFAULT + "secrets")
          .create(Manifests.secret("mine", SecretData.EMPTY.with("a", "b")));
      new Resources(api.http, DEFAULT + "configmaps")
          .create(Manifests.yaml("{metadata: {name: kube-root-ca.crt}}"));
      tenant.patch("{spec: {writePermissions: {blockUpdate: true}, dataStoreQuota: {keys: 1}}}");
      tenant.finishRollout();
      eventually(
          () -> {
            assertThat(
                    Webhooks.configurations("validating")
                        .on(api.http)
                        .get("kamaji-write-permissions")
                        .toString())
                .contains("catchall.quota", "catchall.write-permissions");
            assertThat(api.blocksUpdateOf(DEFAULT + "secrets/mine")).isTrue();
          });

      tenant.patch("{spec: {encryption: {enabled: true}}}");

      eventually(
          () -> {
            tenant.finishRollout();
            JsonNode condition = Manifests.condition(tenant.get(), "SecretsEncrypted");
            assertThat(condition.path("reason").asText())
                .as("%s", condition)
                .isEqualTo("Encrypted");
          });
      assertThat(api.blocksUpdateOf(DEFAULT + "secrets/mine")).isTrue();
      // A new CA reaches pods through this controller.
      configMapsAs(api, "system:serviceaccount:kube-system:root-ca-cert-publisher")
          .patch("kube-root-ca.crt", "{data: {ca.crt: new}}");
      assertThat(
              configMapsAs(api, "kubernetes-super-admin")
                  .tryPatch("kube-root-ca.crt", Manifests.yaml("{data: {ca.crt: other}}"))
                  .body())
          .contains("failed calling webhook");
    }
  }

  @Test
  void aTenantThatBlocksCreationCanStillBeUpgradedAndRenewItsKubelets() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                TestHost.uniqueName("blocked"), "{" + TenantApiServer.networkProfile() + "}"));
    tenant.awaitSettled();
    try (TenantApiServer api = new TenantApiServer(tenant, Etcd.shared(Etcd.CURRENT))) {
      eventually(() -> api.http.get("/api/v1/namespaces/default").accepted());
      // This API server has no Node authorizer.
      new Resources(api.http, "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings")
          .create(
              Manifests.yaml(
                  """
                  metadata: {name: nodes}
                  roleRef: {kind: ClusterRole, name: "system:node"}
                  subjects: [{kind: Group, name: "system:nodes"}]
                  """));
      tenant.patch("{spec: {writePermissions: {blockCreation: true}}}");
      tenant.finishRollout();
      JsonNode role = Manifests.yaml("{metadata: {generateName: role-}}");
      JsonNode request = signingRequest();
      eventually(
          () ->
              assertThat(new Resources(api.http, ROLES).tryCreate(role).body())
                  .contains("failed calling webhook"));

      // The API server of a new minor version exits if it cannot add that version's roles.
      new Resources(as(api, "system:apiserver", "system:masters"), ROLES).create(role);
      Http node = as(api, "system:node:a", "system:nodes");
      new Resources(node, SIGNING_REQUESTS).create(request);

      assertThat(new Resources(api.http, SIGNING_REQUESTS).tryCreate(request).body())
          .contains("failed calling webhook");
      assertThat(
              new Resources(node, "/api/v1/nodes")
                  .tryCreate(Manifests.yaml("{metadata: {name: a}}"))
                  .body())
          .contains("failed calling webhook");
    }
  }

  @Test
  void aDeletedStoreConfigIsMadeAgainWithItsPassword() {
    TestTenant tenant = SANDBOX.settledTenant(TestHost.uniqueName("config"));
    String name = tenant.name() + "-datastore-config";
    JsonNode before = SANDBOX.secrets.get(name);
    JsonNode pods = SANDBOX.deployments.get(tenant.name()).path("spec");

    SANDBOX.secrets.delete(name);

    eventually(
        () ->
            assertThat(SANDBOX.secrets.get(name).at("/metadata/uid"))
                .isNotEqualTo(before.at("/metadata/uid")));
    SANDBOX.awaitEarlierPasses();
    JsonNode after = SANDBOX.secrets.get(name);
    assertThat(after.path("data")).isEqualTo(before.path("data"));
    for (String field : new String[] {"finalizers", "ownerReferences", "labels", "annotations"}) {
      assertThat(after.path("metadata").path(field)).isEqualTo(before.path("metadata").path(field));
    }
    assertThat(SANDBOX.deployments.get(tenant.name()).path("spec")).isEqualTo(pods);
  }

  @Test
  void aDeletedStoreConfigStaysWhileAQuotaWouldRefuseItsLike() {
    TestTenant tenant = SANDBOX.settledTenant(TestHost.uniqueName("config"));
    String name = tenant.name() + "-datastore-config";
    JsonNode before = SANDBOX.secrets.get(name);
    Resources quotas = SANDBOX.in("/api/v1", "resourcequotas");
    quotas.create(Manifests.yaml("{metadata: {name: full}, spec: {hard: {secrets: 1}}}"));
    quotas.patch("full/status", "{status: {hard: {secrets: 1}, used: {secrets: 1}}}");
    eventually(
        () ->
            assertThat(
                    SANDBOX.secrets.tryCreate(Manifests.secret("more", SecretData.EMPTY)).refusal())
                .contains("exceeded quota"));

    try {
      SANDBOX.secrets.delete(name);
      tenant.patch("{spec: {controlPlane: {deployment: {replicas: 3}}}}");
      tenant.awaitSettled();
      assertThat(SANDBOX.secrets.get(name).path("data")).isEqualTo(before.path("data"));
    } finally {
      quotas.delete("full");
    }
  }

  /** Its deletion must still find the Secret, and the namespace would refuse a new one. */
  @Test
  void theStoreConfigStaysWhileItsNamespaceIsEmptied() {
    String namespace = TestHost.uniqueName("going");
    Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + namespace + "}}"));
    Resources tenants = new Resources(SANDBOX.tenants.path().replace(SANDBOX.namespace, namespace));
    Resources secrets = new Resources("/api/v1/namespaces/" + namespace + "/secrets");
    tenants.create(Manifests.tenant("a"));
    tenants.awaitCondition("a", "Ready", "Starting");
    Resources.NAMESPACES.delete(namespace);

    secrets.delete("a-datastore-config");

    SANDBOX.awaitEarlierPasses();
    assertThat(secrets.exists("a-datastore-config")).isTrue();
    tenants.delete("a");
    tenants.awaitGone("a");
    secrets.awaitGone("a-datastore-config");
  }

  private static JsonNode signingRequest() {
    String pem =
        CommandResult.of(
                List.of(
                    "openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /dev/null -subj /O=system:nodes/CN=system:node:a"
                        .split(" ", -1)),
                "")
            .text();
    return Manifests.yaml(
        """
        metadata: {generateName: csr-}
        spec:
          signerName: kubernetes.io/kube-apiserver-client-kubelet
          usages: [digital signature, client auth]
          request: %s
        """
            .formatted(Base64.getEncoder().encodeToString(pem.getBytes(UTF_8))));
  }

  private static Resources configMapsAs(TenantApiServer api, String user) {
    return new Resources(as(api, user, "system:masters"), DEFAULT + "configmaps");
  }

  private static Http as(TenantApiServer api, String user, String group) {
    Map<String, String> headers = new HashMap<>(api.http.headers());
    headers.put("Impersonate-User", user);
    headers.put("Impersonate-Group", group);
    return new Http(api.http.client(), api.http.url(), headers);
  }
}
